"""The colours of scores, for charts and tables alike. Each is a fill and the text colour on it."""

from sanso.domain.rubric import Layer
from sanso.domain.scale import Scale

# Orange to blue stays apart under red-green colour blindness. Every mark also carries its number.
QUALITY = {
    1: ("#a84a0c", "#ffffff"),
    2: ("#f0a85c", "#2b1a08"),
    3: ("#e4e0d5", "#26241f"),
    4: ("#8dbde0", "#0c2235"),
    5: ("#2367a8", "#ffffff"),
}
# A trait is neither good nor bad, so it gets no hue.
DIAGNOSTIC = {
    1: ("#ececec", "#222222"),
    2: ("#d2d2d2", "#222222"),
    3: ("#b0b0b0", "#1a1a1a"),
    4: ("#747474", "#ffffff"),
    5: ("#505050", "#ffffff"),
}
# Labels in no order only need telling apart, in hues that the quality scale does not use.
LABELS = {
    1: ("#d9d2e9", "#221c33"),
    2: ("#cfe3d4", "#15261a"),
    3: ("#ecd5de", "#331a24"),
    4: ("#7a6a9e", "#ffffff"),
    5: ("#4f7d68", "#ffffff"),
    6: ("#96637a", "#ffffff"),
}
REQUIREMENT = {"yes": ("#d9e9f6", "#0c2235"), "no": QUALITY[1]}
ACCENT = "#3579b8"
MUTED = "#9a9a9a"

CLASSES = {
    **{f"quality-{shade}": pair for shade, pair in QUALITY.items()},
    **{f"diagnostic-{shade}": pair for shade, pair in DIAGNOSTIC.items()},
    **{f"label-{place}": pair for place, pair in LABELS.items()},
    **{f"requirement-{answer}": pair for answer, pair in REQUIREMENT.items()},
}


def css_class(layer: Layer, scale: Scale, score: float) -> str:
    if layer == "requirement":
        return "requirement-yes" if score == 1 else "requirement-no"
    if not scale.is_ordered:
        return f"label-{int(scale.position(score)) % len(LABELS) + 1}"
    return f"{layer}-{scale.shade(score)}"


def colours(layer: Layer, scale: Scale, score: float) -> tuple[str, str]:
    return CLASSES[css_class(layer, scale, score)]
