// The optional die reader. Five QRE1113 reflectance sensors look up at the die's bottom face, on the grid of its
// pips. Print it in black, so that they see the die and not each other.
include <dimensions.scad>

// Sensors 0 to 4, seen from above in pip pitches: the centre, two neighbouring corners, two neighbouring edges.
sensors = [[0, 0], [-1, 1], [1, 1], [0, -1], [1, 0]];
sensor_body = [3.6, 2.9, 1.7];
stand_off = 1;            // from a sensor's face to the die
pocket = die + 0.6;
pocket_depth = die / 2;
wire_room = 12;
deck = sensor_body.z + stand_off;
width = pocket + 16;

module at_sensors() for (sensor = sensors) translate(sensor * pip_pitch) children();
module slab(size, from, to) translate([0, 0, from]) linear_extrude(to - from) square(size, center = true);

// Each sensor is pushed up from below until it is flush with the deck's underside, then glued.
module die_socket() difference() {
    top = wire_room + deck + pocket_depth;
    linear_extrude(top) offset(r = 3) square(width - 6, center = true);
    slab(pocket, wire_room + deck, top + 1);
    slab(pocket, -1, wire_room);
    at_sensors() slab([sensor_body.x, sensor_body.y] + [0.15, 0.15], 0, top);
    translate([0, 0, top + 1]) rotate([0, 90, 0]) cylinder(d = 0.75 * die, h = 2 * width, center = true);
    translate([0, width / 2]) slab([10, width], -1, 5);
}

die_socket();
