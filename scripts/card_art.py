"""Draw the deck into static/img/cards.svg.

A card is 100 by 140 and takes its suit's colour from `currentColor`. Nothing here is a font's
glyph, and nothing needs a gradient or a clip, which some browsers drop from a shared sprite.
"""

from pathlib import Path

INK, GOLD, NAVY, SKIN, WHITE, RED = "#23262e", "#f0b935", "#2d5590", "#fbdfc0", "#fffefa", "#b3262b"
OWN = "currentColor"
TURNED = 'transform="rotate(180 50 70)"'

# Each is 20 across, around the origin.
SUITS = {
    "h": "M0 9.6C-3 5-9.6 1-9.6-4A5 5 0 0 1 0-5.6 5 5 0 0 1 9.6-4C9.6 1 3 5 0 9.6z",
    "d": "M0-10Q3.4-4.6 8 0 3.4 4.6 0 10-3.4 4.6-8 0-3.4-4.6 0-10z",
    "s": "M0-10C3-5.5 9-2.5 9 2.2A4.3 4.3 0 0 1 1 4.4Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4.4"
    "A4.3 4.3 0 0 1-9 2.2C-9-2.5-3-5.5 0-10z",
    "c": "M-2.4-1.6A4.5 4.5 0 1 1 2.4-1.6 4.5 4.5 0 1 1 1 3.6Q1.2 8 3.8 10H-3.8"
    "Q-1.2 8-1 3.6A4.5 4.5 0 1 1-2.4-1.6z",
    "n": "M0-9.5a9.5 9.5 0 1 0 .01 0zM-3.6-5.6A6.7 6.7 0 0 1 5.6 3.6z"
    "M3.6 5.6A6.7 6.7 0 0 1-5.6-3.6z",
}
# Strokes, 18 wide and 24 high.
RANKS = {
    "7": "M1.5 0H16.5Q8 11 7 24",
    "8": "M9 11C0 11 0 0 9 0S18 11 9 11C-1.5 11-1.5 24 9 24S19.5 11 9 11",
    "9": "M16.5 8A7.5 7.7 0 1 0 16.5 8.1V13C16.5 25 6 26 3 21.5",
    "T": "M-1 2.5L1.5 0V24M14.5 0C11 0 9 2 9 7V17C9 22 11 24 14.5 24"
    "S20 22 20 17V7C20 2 18 0 14.5 0",
    "J": "M8 0H15V16.5C15 26.5 2 26.5 2 17.5",
    "Q": "M9 0C3 0 .5 4 .5 12S3 24 9 24 17.5 20 17.5 12 15 0 9 0M10.5 17L18.5 26",
    "K": "M2 0V24M16.5 0L2.5 15M8 10L17.5 24",
    "A": "M0 24L9 0 18 24M3.5 17H14.5",
}
PAIRS = [(x, y) for x in (40.5, 59.5) for y in (34, 106)]
SIX = [*PAIRS, (40.5, 70), (59.5, 70)]
EIGHT = [(x, y) for x in (40.5, 59.5) for y in (26, 58, 82, 114)]
PIPS = {
    "7": [*SIX, (50, 52)],
    "8": [*SIX, (50, 52), (50, 88)],
    "9": [(x, y) for x in (40.5, 59.5) for y in (27, 53, 87, 113)] + [(50, 70)],
    "T": [*EIGHT, (50, 42), (50, 98)],
}


def shape(d: str, fill: str) -> str:
    return f'<path d="{d}" fill="{fill}"/>'


def line(d: str, colour: str, width: float) -> str:
    return f'<path d="{d}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dots(colour: str, size: float, *points: tuple[float, float]) -> str:
    return line("".join(f"M{x} {y}v.01" for x, y in points), colour, size)


def pip(suit: str, x: float, y: float, scale: float, *, turned: bool = False) -> str:
    scale = -scale if turned else scale
    return f'<use href="#{suit}" transform="translate({x} {y})scale({scale})" fill="{OWN}"/>'


COURT_FRAME = "M33 6H90Q94 6 94 10V72H67V134H10Q6 134 6 130V68H33z"
ROBE = "M24 70Q27 57 46 51H66Q84 55 88 70z"
FACE = shape("M47 27H65V38Q65 49 56 49T47 38z", SKIN)
EYES = dots(INK, 2.1, (52, 35), (60, 35)) + line("M50 32h3.5M58.5 32h3.5M56 35l-1.2 5h2", INK, 0.7)
# The upper half of each court card.
COURTS = {
    "K": [
        shape(ROBE, OWN),
        shape("M47 52H65L62 70H50z", NAVY),
        shape("M38 54L46 50 51 70H43zM74 54L66 50 61 70H69z", WHITE),
        dots(INK, 1.7, (43, 56), (45, 61), (47, 66), (69, 56), (67, 61), (65, 66)),
        dots(GOLD, 3.2, (56, 62), (56, 67), (33, 65), (38, 62)),
        shape("M45 26Q40 38 41 45Q43 50 49 47H63Q69 50 71 45Q72 38 67 26z", "#dcdfe4"),
        FACE,
        shape("M47 38Q50 43 56 42T65 38Q67 52 56 58Q45 52 47 38z", "#dcdfe4"),
        line("M50 45Q54 45 56 42Q58 45 62 45M54.5 47h3M53 50l1 3M59 50l-1 3", INK, 0.8),
        EYES,
        shape("M45 28L41 13 50 20 56 10 62 20 71 13 67 28z", GOLD),
        dots(OWN, 3.2, (56, 23), (56, 9.5), (41, 12.5), (71, 12.5)),
        shape("M79 54V19L82 12 85 19V54z", "#dcdfe4"),
        shape("M75 53H89V57H84V66H80V57H75z", GOLD),
    ],
    "Q": [
        shape("M46 24Q38 34 40 44Q34 52 42 57H70Q78 52 72 44Q74 34 66 24z", "#b9692b"),
        shape(ROBE, OWN),
        shape("M42 53H70L62 70H50z", GOLD),
        shape("M52 46H60V50L66 52Q56 66 46 52L52 50z", SKIN),
        dots(NAVY, 2.2, (51, 53), (53.3, 55), (56, 56), (58.7, 55), (61, 53)),
        dots(OWN, 3.4, (56, 65)),
        line("M37 58L44 69M32 62L37 69M75 58L68 69", WHITE, 1.3),
        FACE,
        shape("M56 26Q53 32 46 34V25H66V34Q59 32 56 26z", "#b9692b"),
        EYES,
        f'<path d="M53 43.5Q56 42 59 43.5Q56 47 53 43.5" fill="{RED}" stroke="none"/>',
        shape(
            "M46 26L43 16Q49 22 51 14Q54 19 56 11Q58 19 61 14Q63 22 69 16L66 26Q56 23 46 26z", GOLD
        ),
        dots(OWN, 3, (56, 10.5), (43, 15), (69, 15), (56, 20.5)),
        line("M80 62Q84 50 82 36M83 49Q88 47 88 42", "#2f7d4f", 1.8),
        dots(OWN, 6, (82, 26.5), (86.3, 29.6), (84.6, 34.6), (79.4, 34.6), (77.7, 29.6)),
        dots(GOLD, 4.6, (82, 31)),
    ],
    "J": [
        shape(ROBE, NAVY),
        shape("M43 52H69L66 70H46z", OWN),
        line("M56 56V69M36 58L40 69M31 62L34 69M75 57L72 69", GOLD, 1.7),
        dots(GOLD, 2.4, (51, 61), (61, 61), (51, 66), (61, 66)),
        shape("M45 26Q40 36 42 44Q45 49 50 46H62Q67 49 70 44Q72 36 67 26z", GOLD),
        shape("M50 46H62L68 52 60 57 56 52 52 57 44 52z", WHITE),
        FACE,
        EYES,
        line("M53 43.5Q56 45.5 59 43.5", INK, 0.8),
        shape("M58 20Q60 7 75 9Q72 19 58 20z", WHITE),
        shape("M44 26Q36 19 47 16Q60 13 70 20Q73 24 68 26z", OWN),
        shape("M44 25H68V29H44z", NAVY),
        dots(GOLD, 4, (62, 21)),
        shape("M81 30H84V66H81z", "#b9692b"),
        shape("M82.5 13Q90 25 84 31H81Q75 25 82.5 13z", "#dcdfe4"),
        shape("M78.5 31H86.5V34H78.5z", GOLD),
    ],
}
JESTER = [
    shape("M30 88L20 108 36 103 39 119 50 106 61 119 64 103 80 108 70 88z", NAVY),
    shape("M41 92L39 119 50 106 61 119 59 92z", RED),
    shape("M33 62H67V78Q67 98 50 98T33 78z", SKIN),
    shape("M32 64Q30 50 16 62Q18 34 44 50L50 64z", NAVY),
    shape("M68 64Q70 50 84 62Q82 34 56 50L50 64z", NAVY),
    shape("M39 64Q38 28 64 26Q54 38 61 64z", RED),
    shape("M31 62Q50 57 69 62V68Q50 63 31 68z", GOLD),
    shape("M41 84Q50 88 59 84Q50 98 41 84z", WHITE),
    dots(INK, 3.4, (43, 75), (57, 75)),
    dots(RED, 4.5, (50, 80)),
    dots(GOLD, 7, (16, 64), (84, 64), (65, 26), (20, 109), (80, 109), (39, 120), (61, 120)),
]


def outlined(parts: list[str]) -> str:
    return f'<g stroke="{INK}" stroke-width=".8">{"".join(parts)}</g>'


def both_ends(drawing: str) -> str:
    return f"{drawing}<g {TURNED}>{drawing}</g>"


def face(rank: str, suit: str) -> str:
    corners = both_ends(f'<use href="#rank-{rank}"/>{pip(suit, 17, 50, 1.12)}')
    if rank in COURTS:
        return f'<use href="#court-{rank}"/>{corners}'
    if rank == "A":
        return pip(suit, 50, 70, 2.3) + corners
    return "".join(pip(suit, x, y, 0.84, turned=y > 70) for x, y in PIPS[rank]) + corners


def back() -> str:
    lattice = "".join(
        f"M{x} {y}l5 6-5 6-5-6z" for x in range(20, 81, 12) for y in range(15, 114, 14)
    )
    return (
        '<rect x="5" y="5" width="90" height="130" rx="5" fill="#8f1f2b"/>'
        f'<rect x="9.5" y="9.5" width="81" height="121" rx="3" fill="none" stroke="{GOLD}"/>'
        + shape(lattice, "#b8434a")
        + f'<circle cx="50" cy="70" r="19" fill="#8f1f2b" stroke="{GOLD}" stroke-width="1.5"/>'
        + shape("M50 56Q52 68 62 70Q52 72 50 84Q48 72 38 70Q48 68 50 56z", GOLD)
    )


def drawings() -> dict[str, str]:
    """Everything in the sprite but the suits, by id."""
    frame = f'<path d="{COURT_FRAME}" fill="{OWN}" opacity=".07"/>'
    star = shape("M17 7l3.2 8 8.6.6-6.6 5.5 2.1 8.4L17 25l-7.3 4.5 2.1-8.4-6.6-5.5 8.6-.6z", RED)
    query = line("M36 56C36 38 65 38 65 55C65 67 50 66 50 80M50 95v.01", "#737a80", 8)
    art = {
        f"rank-{rank}": f'<g transform="translate(8 9)">{line(d, OWN, 4.8)}</g>'
        for rank, d in RANKS.items()
    }
    art |= {f"half-{rank}": outlined(parts) for rank, parts in COURTS.items()}
    art |= {
        f"court-{rank}": frame
        + both_ends(f'<use href="#half-{rank}"/>')
        + line("M13 70H87", GOLD, 2.5)
        for rank in COURTS
    }
    art |= {f"card-{rank}{suit}": face(rank, suit) for rank in RANKS for suit in "cdhs"}
    for suit in "hs":  # The 6 and the 4 that keep score are read by their pips alone.
        for rank, rows in (("6", (26, 70, 114)), ("4", (26, 114))):
            pips = [pip(suit, x, y, 1.3) for x in (28, 72) for y in rows]
            art[f"card-{rank}{suit}"] = "".join(pips)
    return art | {
        "card-B": f'<g transform="translate(0 -4)">{outlined(JESTER)}</g>' + star,
        "card-Xx": query,
        "card-back": back(),
    }


def sprite() -> str:
    suits = [f'<path id="{suit}" d="{d}" fill-rule="evenodd"/>' for suit, d in SUITS.items()]
    rounded = 'stroke-linecap="round" stroke-linejoin="round"'
    groups = [f'<g id="{name}" {rounded}>{art}</g>' for name, art in drawings().items()]
    opening = '<svg xmlns="http://www.w3.org/2000/svg"><!-- Drawn by scripts/card_art.py. -->'
    return "\n".join([opening, *suits, *groups, "</svg>\n"])


if __name__ == "__main__":
    (Path(__file__).parent.parent / "static/img/cards.svg").write_text(sprite())
