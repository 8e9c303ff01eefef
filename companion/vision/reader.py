"""From one picture to a reading, looking again only at what has changed since the last."""

from collections.abc import Collection, Set
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array
from companion.reading import HIDDEN, NOTHING, Blindness, Reading
from companion.vision.arms import find_arms
from companion.vision.blindness import blindness_of, is_dark
from companion.vision.board.locate import Locator
from companion.vision.board.top_view import SCALE, TopViewFrame
from companion.vision.change import ChangeFinder, by_square
from companion.vision.learnt import NOTHING_LEARNT, Learnt
from companion.vision.own_light import NOTHING_PROJECTED, Beacons, Projected, lit_faces, unlit
from companion.vision.pad_reader import HIDDEN_PAD, PadReader
from companion.vision.pads import find_pads
from companion.vision.profile import Look, Profile
from companion.vision.sights import sight_of
from companion.vision.squares.glare import matters, spread
from companion.vision.squares.matching import EMPTY, NO_TILE, Matcher, Recognition
from companion.vision.squares.survey import Survey, Surveyor
from companion.vision.teach import corrected_bare

_LEAST_IN_VIEW = 0.35  # the share of the squares; with fewer, no move could be followed
_LASTING = 1.0  # seconds: longer than fingers stay on a tile, and short enough beside an elbow that rests
_AROUND = np.ones((3, 3), np.uint8)


class SquareActivity(NamedTuple):
    """The squares that are lit, or that something has moved over."""

    lit: Set[str] = frozenset()  # their LEDs are on
    stirring: Set[str] = frozenset()  # something is moving over them now
    touched: Set[str] | None = None  # something has, since the last reading; None if any may have been
    projected: Projected = NOTHING_PROJECTED


class TableReader:
    """Reads the pictures of one camera in turn. Its masks have a row and a column for each square, as a survey has."""

    def __init__(self, profile: Profile) -> None:
        self.locator, self._frame = Locator(profile), TopViewFrame(profile.grid)
        self.beacons: Beacons | None = None  # a projector's, in the last picture
        self.learn(profile, NOTHING_LEARNT)

    def learn(self, profile: Profile, learnt: Learnt) -> None:
        """Use a changed profile from the next picture on, and read every square afresh."""
        bare, self._profile = corrected_bare(profile), profile
        self.surveyor = Surveyor(bare, profile.grid)
        self._squares = self.surveyor.indices(self.surveyor.places)
        self._looks: tuple[Look, ...] | None = None  # the learnt ones that the matcher has
        self._pads = {edge: PadReader(finder) for edge, finder in find_pads(bare, self._frame).items()}
        self.use(learnt)
        self._forget_tiles()

    def use(self, learnt: Learnt) -> None:
        """Use what play has taught. The tiles that have been read stay so."""
        self._glares = None if learnt.glare is None else spread(learnt.glare)
        if learnt.looks != self._looks:
            self._looks = learnt.looks
            self.matcher = Matcher((*self._profile.looks, *learnt.looks), self._profile.tile_side)

    def worth_study(self, square: str) -> bool:
        """Whether the tile on a square was hard to read, or lies in glare that may since have gone."""
        recognition = self._known[square]
        shiny = self._glares is not None and bool(matters(self._glares[self.surveyor.places[square]]))
        return shiny or recognition.strained or not recognition.sure

    def middles(self) -> Array:
        """Where each tile that has been read lies, in squares."""
        places = [known.place for known in self._known.values() if any(known.tiles)]
        return self._frame.to_grid(np.reshape(places, (-1, 2)))

    def forget(self) -> None:
        """Start afresh, as if no picture had been seen."""
        self.locator.forget()
        self.surveyor.forget()
        self._forget_tiles()

    def _forget_tiles(self) -> None:
        self._changes = ChangeFinder()
        for pad in self._pads.values():
            pad.forget()
        self._known: dict[str, Recognition] = {}  # each square, when it was last in plain view
        self._waiting: dict[tuple[str, tuple[str, ...]], float] = {}  # when each change beside a hand first showed
        self._watched: Set[str] = frozenset()  # the squares that were new or unsure in the last reading

    def read(self, t: float, picture: Array, activity: SquareActivity) -> Reading:
        places, mask = self.surveyor.places, self.surveyor.mask
        self.beacons, as_seen = None, None if is_dark(picture) else self.locator.locate(picture)
        if as_seen is None:
            return self._blind(t, picture)
        top_view, geometry, dazzled = as_seen, self.locator.rectify.geometry, mask(())
        if activity.projected.footprints:
            light = activity.projected.mask(geometry)
            top_view = unlit(as_seen, self.surveyor.bare, self.surveyor.gain(as_seen), light)
            dazzled = lit_faces(light, self._frame)
        changes, watched = self._changes.find(top_view), mask(self._watched | activity.stirring)
        slight, bold = (by_square(cells, self._frame) for cells in changes)
        moved = bold | (slight & (watched | self.surveyor.veiled))  # glare makes every change slight
        survey = self.surveyor.survey(top_view, activity.lit, moved)
        # Tiles do not turn by themselves, so a slight change where no hand has been is only light.
        stale = (
            moved | watched | (slight if activity.touched is None else slight & mask(activity.touched | activity.lit))
        )
        visible = self.locator.rectify.visible[self._frame.board(1)][SCALE // 2 :: SCALE, SCALE // 2 :: SCALE] > 0
        arms = find_arms(survey.occupancy.odds, visible)
        if (visible & ~arms)[1:-1, 1:-1].mean() < _LEAST_IN_VIEW:
            self.locator.forget()  # it may have taken something else for the board
            return self._blind(t, picture)
        near_arms = cv2.dilate(arms.view(np.uint8), _AROUND) > 0
        near = near_arms | mask(activity.stirring)
        self.beacons = activity.projected.beacons(geometry, as_seen, self.surveyor.bare, near_arms)
        if self.beacons and self.beacons.lost and activity.projected.heeded:
            self._changes = ChangeFinder()  # so that every square is read afresh once the light has gone
            return self._unread(t)
        new, withheld = self._judge(t, survey, self._names(stale & visible & ~arms), near, dazzled)
        hidden, unseen = withheld.union(self._names(arms & visible)), self._names(~visible)
        sights = {name: sight_of(known) for name, known in self._known.items() if known is not NO_TILE}
        sights |= dict.fromkeys((*hidden, *unseen), HIDDEN)
        squares = {name: sights[name] for name in places if sights.get(name, NOTHING) is not NOTHING}
        others = self._distances()
        pads = {edge: pad.read(self.matcher, survey.top_view, changes, others) for edge, pad in self._pads.items()}
        self._watched = new | {name for name, sight in squares.items() if sight.doubt}
        return Reading(t, squares, pads, clear=not hidden)

    def _blind(self, t: float, picture: Array) -> Reading:
        self._forget_tiles()
        return self._unread(t, blindness_of(picture))

    def _unread(self, t: float, blind: Blindness | None = None) -> Reading:
        squares, pads = dict.fromkeys(self.surveyor.places, HIDDEN), dict.fromkeys(self._pads, HIDDEN_PAD)
        return Reading(t, squares, pads, clear=False, blind=blind)

    def _judge(
        self, t: float, survey: Survey, names: list[str], near_hands: Array, dazzled: Array
    ) -> tuple[set[str], set[str]]:
        """Bring what is known of these squares up to date. Returns those that differ, and those that must wait.

        A new tile waits if it is near a hand, or `dazzled` by our own light, which will then be taken off it.
        """
        at, (odds, poses, _) = self.surveyor.indices(names), survey.occupancy
        glares, others = None if self._glares is None else self._glares[at], self._distances(names)
        before, bare = [self._known.get(name, NO_TILE) for name in names], self.surveyor.bare
        recognitions = self.matcher.judge(survey.top_view, bare, poses[at], odds[at], before, others, glares)
        new, waiting, self._waiting = set(), self._waiting, {}
        facts = zip(names, recognitions, near_hands[at].tolist(), dazzled[at].tolist(), strict=True)
        for name, recognition, near, is_dazzled in facts:
            same = recognition.tiles == self._known.get(name, recognition).tiles
            since = waiting.get((name, recognition.tiles), t)
            # Beside a hand, a tile may be in the fingers and an empty square may be a palm, so a change must last.
            unsettled = near and not (recognition.sure and (same or t - since >= _LASTING))
            if unsettled or (is_dazzled and not same and recognition.tiles != (EMPTY,)):
                self._waiting[name, recognition.tiles] = since
                continue
            self._known[name] = recognition
            if not same:
                new.add(name)
        return new, {name for name, _ in self._waiting}

    def _distances(self, but: Collection[str] = ()) -> list[float]:
        """How far each tile that is known was from its look."""
        return [it.distance for name, it in self._known.items() if it.sure and any(it.tiles) and name not in but]

    def _names(self, mask: Array) -> list[str]:
        return list(compress(self.surveyor.places, mask[self._squares].tolist()))


class PhotoReader:
    """Reads single photos, each with no memory of the others."""

    def __init__(self, profile: Profile) -> None:
        self._table = TableReader(profile)

    def read(self, picture: Array) -> Reading:
        self._table.forget()
        return self._table.read(0.0, picture, SquareActivity())
