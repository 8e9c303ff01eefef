from hypothesis import given, settings
from hypothesis import strategies as st

from firmware.debounce import Button, Socket
from firmware.protocol import FRAME, MOST_LEDS, Decoder, encode


def decoded(data):
    decoder = Decoder()
    return [message for byte in data if (message := decoder.take(byte))]


def test_the_example_in_the_manual():
    assert encode(FRAME, bytes([1, 0, 255, 0])) == b"#FAQD/AA== 9c3c62fc\n"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.binary(max_size=2000), st.binary(max_size=1 + 3 * MOST_LEDS))
def test_the_first_message_after_any_garbage_is_read(garbage, payload):
    assert decoded(garbage + encode(FRAME, payload)) == [(FRAME, payload)]


def test_the_longest_frame_fits_even_with_a_carriage_return():
    payload = bytes(1 + 3 * MOST_LEDS)
    assert decoded(encode(FRAME, payload).replace(b"\n", b"\r\n")) == [(FRAME, payload)]


def test_no_flipped_bit_or_lost_byte_gets_through():
    line = encode(FRAME, b"some pixels")
    for at in range(len(line)):
        assert decoded(line[:at] + line[at + 1 :]) == []
        for bit in range(8):
            assert decoded(line[:at] + bytes([line[at] ^ 1 << bit]) + line[at + 1 :]) == []


def test_a_bouncing_contact_is_one_press_and_a_spike_is_none():
    button = Button(down=False)
    for sample in "0010011000" + "1011011111111" + "0100110000":
        button.sample(sample == "1")
    assert button.changes == 2


def test_the_socket_reports_only_levels_that_hold_still():
    socket = Socket([0] * 5)
    for wobble in range(100):
        socket.sample([30_000 + 4000 * (wobble // 10 % 2)] * 5)
    assert socket.still == [0] * 5
    for _ in range(50):
        socket.sample([20_000] * 5)
    assert socket.still == [20_000] * 5
