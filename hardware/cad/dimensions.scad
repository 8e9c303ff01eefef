// Every size that a maker may want to change, in millimetres. Override one with `make DEFINE='pitch=30'`.

pitch = 33.33;       // a square's width; 33.33 is one LED of a strip with 30 to the metre
sheet = 3;           // the plywood's thickness, as measured
diffuser = 3;        // the opal acrylic's thickness
kerf = 0.15;         // the width that the laser burns away
cell_depth = 25;     // from LED to diffuser; deeper is more even, and dimmer
strip_width = 10;

batten = 20;         // the mast's square wood or aluminium section
fit = 0.4;           // play in printed sockets
view_long = 66;      // the camera's field of view in degrees; these are a Pi Camera Module 3's
view_short = 41;

die = 16;            // the die's edge
pip_pitch = 4.3;     // from its centre pip to the next row of pips

// What follows is derived. The origin is the outer corner of a1, as in `island print`.
west = -2 * pitch;
south = -1.6 * pitch;
inside = [16, 15.2] * pitch;
box_height = sheet + cell_depth + diffuser;

tray_inside = 3 * pitch;
tray_wall = 3;
tray_centre = [14 * pitch + sheet + 10 + tray_wall + tray_inside / 2, 6 * pitch];

// The camera must see the board and the tray, with a margin for aiming.
margin = 15;
in_shot = [tray_centre.x + tray_inside / 2 + tray_wall - west, inside.y] + 2 * [margin, margin];
camera_at = [west - margin + in_shot.x / 2, 6 * pitch];
function lens_height(long, short) = max(in_shot.x / 2 / tan(long / 2), in_shot.y / 2 / tan(short / 2));

$fn = 24;
