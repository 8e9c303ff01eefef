# shellcheck shell=bash
# What each model of Pi needs. Every function takes the model's name, as the device tree gives it.

is_pi5() {
    [[ $1 == *"Pi 5"* || $1 == *"Module 5"* ]]
}

# Prints the extra that has the libraries for its pins, or `apt`, given also the 13 of Python 3.13.
pin_libraries() {
    if ! is_pi5 "$1"; then
        echo pi
    elif (($2 < 13)); then
        echo pi5
    else
        echo apt  # lgpio has no wheel for this Python
    fi
}

# Prints the lines of config.txt for LEDs on SPI. Before the Pi 5 its clock follows the core's, which must hold still.
spi_boot_lines() {
    echo dtparam=spi=on
    if [[ $1 == *"Pi 4"* || $1 == *"Module 4"* ]]; then
        printf '%s\n' core_freq=500 core_freq_min=500
    elif ! is_pi5 "$1"; then
        echo core_freq=250
    fi
}
