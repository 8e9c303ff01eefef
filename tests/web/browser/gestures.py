"""Playing an input on the page of a game with no camera, as a person would."""

from playwright.sync_api import expect

from companion.game.inputs import RollForMe
from companion.rules import opponent
from companion.rules.action import Block, Deploy, Launch, Load, Move, Shoot, Slide, Take, TakeSlot, Turn
from companion.rules.board import FACINGS, FILES
from companion.rules.pieces import FORWARD, KIND_NAMES

BUTTONS = {"end": "End the turn", "pad": "Nominate the pad", "stuck": "Stuck: no move is possible"}
RAILS = {"south": -0.5, "north": 12.5}


class Mouse:
    """With `drags`, a tile is carried to its place; without, both are clicked."""

    def __init__(self, page, drags=False):
        self.page, self.drags = page, drags

    def point(self, place):
        """On the screen, of a square or of (side, file) on a pad's rail."""
        file, y = (place[0], int(place[1:]) - 0.5) if isinstance(place, str) else (place[1], RAILS[place[0]])
        to_screen = (
            "(it, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(it.getScreenCTM()); return [p.x, p.y] }"
        )
        return self.page.locator(".squares").evaluate(to_screen, [FILES.index(file) + 0.5, 12 - y])

    def tap(self, place):
        self.hit(*self.point(place))

    def hit(self, x, y):
        self.page.mouse.click(x, y)

    def press(self, name):
        """The button must be in view as it is: nothing is scrolled."""
        box = self.button(name).bounding_box()
        self.hit(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def button(self, name):
        return self.page.locator(".bar").get_by_role("button", name=name)

    def carry(self, start, end):
        if self.drags:
            self.drag(self.point(start), self.point(end))
        else:
            self.tap(start)
            self.tap(end)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def play(self, told, position, legal):
        if isinstance(told, RollForMe):
            self.press("Roll")
            return
        side = position.turn
        match action := told.action:
            case Block(square) | Take(square):
                self.tap(square)
            case Deploy(kind, square, facing):
                self.press(KIND_NAMES[kind])
                for _ in range((FACINGS.index(facing) - FACINGS.index(FORWARD[side])) % 4):
                    self.press("turn it")
                self.tap(square)
            case Load(slots):
                for count, kind in enumerate(slots):
                    if count == 0 or len(set(slots[count:])) > 1:  # the page fills slots that leave no choice
                        self.press(KIND_NAMES[kind])
            case Move(start, end, facing):
                self.carry(start, end)
                if facing:
                    self.press(way(position, start, facing))
                elif Shoot(start, end) in legal:
                    self.press(f"Move {start} to {end}")
            case Shoot(square, target):
                self.carry(square, target)
                if Move(square, target) in legal or target in position.squares_of(side):
                    self.press(f"Shoot {target} from {square}")
            case Turn(square, facing):
                self.tap(square)
                self.press(way(position, square, facing))
            case Launch(square):
                self.carry((side, square[0]), square)
            case Slide(centre):
                self.carry((side, position.pads[side].centre), (side, centre))
            case TakeSlot(number):
                assert position.to_act == opponent(side)
                self.press(f"slot {number}")
            case _:
                self.press(BUTTONS[action.verb])


class Finger(Mouse):
    def hit(self, x, y):
        self.page.touchscreen.tap(x, y)

    def drag(self, start, end):
        browser = self.page.context.new_cdp_session(self.page)
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)):
            points = (
                [] if share is None else [{k: a + share * (b - a) for k, a, b in zip("xy", start, end, strict=True)}]
            )
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        browser.detach()


class Keyboard(Mouse):
    """Arrow keys over the board, from south's seat. The pads are worked from their squares and buttons."""

    def tap(self, place):
        keys, current = self.page.keyboard, self.page.locator(".squares [tabindex='0']")
        current.focus()
        now = current.get_attribute("data-key").split()[1]
        east, north = FILES.index(place[0]) - FILES.index(now[0]), int(place[1:]) - int(now[1:])
        for key, count in (("Right", east), ("Left", -east), ("Up", north), ("Down", -north)):
            for _ in range(count):
                keys.press(f"Arrow{key}")
        keys.press("Enter")

    def press(self, name):
        self.button(name).press("Enter")

    def carry(self, start, end):
        if isinstance(end, tuple):
            self.press(f"file {end[1]}")
            return
        if isinstance(start, str):
            self.tap(start)
        self.tap(end)


def way(position, square, facing):
    quarters = FACINGS.index(facing) - FACINGS.index(position.characters[square].facing)
    return "Turn right" if quarters % 4 == 1 else "Turn left"


def shows_actions(page, count):
    expect(page.locator(".tabletop")).to_have_attribute("data-actions", str(count))
