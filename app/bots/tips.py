"""The seven tips that the casual bot plays by, and that the coach quotes."""

TIPS: tuple[str, ...] = (
    "When your team made trump, lead the best trump you hold, however small.",
    "When defending, lead your best card that is not a trump.",
    "Two high trumps are enough to call: expect one trick from your partner.",
    "Leave a trick that your partner has trumped, unless it needs saving or you have no choice.",
    "Never put a trump on your partner's ace.",
    "If the trick is out of reach, give up your lowest card.",
    "Watch the cards: whoever drops the left bower under the right likely has no more trump.",
)
