"""The colours of scores, for charts and tables alike. Each is a fill and the text colour on it."""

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
REQUIREMENT = {"yes": ("#d9e9f6", "#0c2235"), "no": QUALITY[1]}
ACCENT = "#3579b8"
MUTED = "#9a9a9a"
