"""Playing an input on the page of a game with no camera, as a person would."""

import time
from dataclasses import replace
from random import Random

from companion.game.inputs import Enter, RollForMe
from companion.rules import legal_actions
from companion.rules.action import Block, Deploy, Launch, Load, Move, Shoot, Slide, Take, TakeSlot, Turn
from companion.rules.board import FACINGS, FILES
from companion.rules.pieces import FORWARD, KIND_NAMES
from companion.words import screen_words
from tests.game.players import fighting_choice
from tests.web.browser.steps import DOUBLE_TAP_MS, MISFITS, ready

SHORT_GAME = 866  # a seed with which First five is soon over, after Set up for me
RAILS = {"south": -0.5, "north": 12.5}
TO_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".squares").getScreenCTM());
  return [point.x, point.y];
}"""


class Mouse:
    """With `drags`, a tile is carried to its place; without, both are clicked. All must fit before each gesture."""

    def __init__(self, page, drags=False, language="en"):
        self.page, self.drags, self.words = page, drags, screen_words(language)

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def check(self):
        misfits = self.run(MISFITS)
        assert not misfits, misfits

    def point(self, place):
        """On the screen, of a square or of (side, file) on a pad's rail."""
        file, y = (place[0], int(place[1:]) - 0.5) if isinstance(place, str) else (place[1], RAILS[place[0]])
        self.check()
        return self.run(TO_SCREEN, [FILES.index(file) + 0.5, 12 - y])

    def tap(self, place):
        self.hit(*self.point(place))

    def hit(self, x, y):
        self.page.mouse.click(x, y)

    def press(self, key, **values):
        """The button in the bar with these words of the catalogue."""
        self.push(self.words[key].format(**values))

    def push(self, name):
        button = ready(self.button(name))
        self.check()
        (button.tap if isinstance(self, Finger) else button.click)()

    def button(self, name):
        return self.page.locator(".bars").get_by_role("button", name=name, exact=True)

    def shows_actions(self, count):
        self.page.locator(f".tabletop[data-actions='{count}']").wait_for()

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
            self.press("direct.roll")
            return
        side = position.turn
        match action := told.action:
            case Block(square) | Take(square):
                self.tap(square)
            case Deploy(kind, square, facing):
                self.press(f"tile.{side}-{KIND_NAMES[kind]}")
                for _ in range((FACINGS.index(facing) - FACINGS.index(FORWARD[side])) % 4):
                    self.press("direct.facing")
                self.tap(square)
            case Load(slots):
                for count, kind in enumerate(slots):
                    if count == 0 or len(set(slots[count:])) > 1:  # the page fills slots that leave no choice
                        self.press(f"tile.{side}-{KIND_NAMES[kind]}")
            case Move(start, end, facing):
                self.carry(start, end)
                if facing:
                    self.press(way(position, start, facing))
                elif Shoot(start, end) in legal:
                    self.press("action.move", first=start, second=end)
            case Shoot(square, target):
                self.carry(square, target)
                if Move(square, target) in legal or target in position.squares_of(side):
                    self.press("action.shoot", first=square, second=target)
            case Turn(square, facing):
                self.tap(square)
                self.press(way(position, square, facing))
            case Launch(square):
                self.carry((side, square[0]), square)
            case Slide(centre):
                self.carry((side, position.pads[side].centre), (side, centre))
            case TakeSlot(number):
                self.press("action.take-slot", second=number)
            case _:
                self.press(f"action.{action.verb}")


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
        now = current.get_attribute("data-square")
        east, north = FILES.index(place[0]) - FILES.index(now[0]), int(place[1:]) - int(now[1:])
        for key, count in (("Right", east), ("Left", -east), ("Up", north), ("Down", -north)):
            for _ in range(count):
                keys.press(f"Arrow{key}")
        keys.press("Enter")

    def push(self, name):
        self.button(name).press("Enter")

    def carry(self, start, end):
        if isinstance(end, tuple):
            self.press("action.slide", first=end[1])
            return
        if isinstance(start, str):
            self.tap(start)
        self.tap(end)


def way(position, square, facing):
    quarters = FACINGS.index(facing) - FACINGS.index(position.characters[square].facing)
    return "direct.turn-right" if quarters % 4 == 1 else "direct.turn-left"


def play_out(table, events, seed, hand_of, before_each=lambda *_: None, view=None):
    """Play on from a view, by default the latest. Every gesture must play exactly the action that was meant."""
    chance, view = Random(seed), view or table.snapshot.view
    played_at = {}
    while not view.position.result:
        if hand := hand_of(view.position.to_act):  # or else it is the computer's turn
            told = fighting_choice(view.position, chance)
            hand.shows_actions(len(view.record))
            before_each(hand.page, view)
            # A person's pause, without which a tap where this page last played would make a double one.
            squares = told.action.squares if isinstance(told, Enter) else ()
            latest = max((played_at.get((hand.page, square), 0) for square in squares), default=0)
            time.sleep(max(0, latest + DOUBLE_TAP_MS / 1000 - time.monotonic()))
            hand.play(told, view.position, view.legal)
            played_at |= {(hand.page, square): time.monotonic() for square in squares}
        played = events.get(timeout=30)
        assert not hand or (
            played.entries[0].how == "drawn" if told == RollForMe() else Enter(played.entries[0].action) == told
        ), (told, played.entries)
        view = replace(
            view, position=played.position, record=view.record + played.entries, legal=legal_actions(played.position)
        )
    return view
