"""The table of figures, and the chart."""

from dataclasses import dataclass, field


@dataclass
class Report:
    lines: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    """Each reader's time for `lineitem`."""

    def less(self, work: str, ours: float, peer: str, theirs: float, unit: str, by: float) -> None:
        """The target is a figure so many times less than the peer's."""
        ratio = theirs / ours
        figures = f"{_short(ours)} {unit} | {peer} | {_short(theirs)} {unit}"
        self.add(f"{work} | {figures} | {_short(ratio)} times less", f"{by:g}", ratio >= by)

    def near(self, work: str, ours: float, peer: str, theirs: float, unit: str, by: float) -> None:
        """The target is a figure within so many times the peer's."""
        ratio = ours / theirs
        figures = f"{_short(ours)} {unit} | {peer} | {_short(theirs)} {unit}"
        self.add(f"{work} | {figures} | {ratio:.2f} times", f"{by:g}", ratio <= by)

    def add(self, cells: str, target: str, is_met: bool) -> None:
        self.lines.append(f"| {cells} | {target}{'' if is_met else ', **missed**'} |")

    def table(self) -> str:
        head = ["| Work | hive-reader | Beside | Theirs | Ratio | Target |", "|---" * 6 + "|"]
        return "\n".join(head + self.lines)

    def draw(self, path: str) -> None:
        from matplotlib import figure, rcParams

        rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chart"})
        names = sorted(self.seconds, key=lambda name: -self.seconds[name])
        times = [self.seconds[name] for name in names]
        chart = figure.Figure(figsize=(7.5, 1 + 0.3 * len(names)), layout="constrained")
        axes = chart.subplots()
        colours = ["#d97706" if name.startswith("hive-reader") else "#94a3b8" for name in names]
        bars = axes.barh(names, times, color=colours, log=True)
        axes.bar_label(bars, [f"{_short(time)} s" for time in times], padding=3)
        axes.set_title("Reading two million rows of TPC-H lineitem", loc="left")
        axes.set(xlabel="Wall time in seconds, on a logarithmic scale")
        axes.set_xlim(min(times) / 3, max(times) * 3)
        axes.spines[["top", "right"]].set_visible(False)
        chart.savefig(path, metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))


def _short(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")
