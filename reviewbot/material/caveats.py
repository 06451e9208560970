"""What people are told about how the material differs from the files."""

from collections.abc import Iterable, Sequence

from reviewbot.material.design.hidden import Visible
from reviewbot.material.limits import MAX_CAVEATS, amount


class Caveats:
    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self.sentences = list(sentences)

    def omitted(self, path: str, lengths: Sequence[int]) -> None:
        if lengths:
            what = "an embedded image or file" if len(lengths) == 1 else f"{len(lengths):,} embedded images or files"
            self.sentences.append(f"In `{path}`, a mark stands for {what} ({amount(sum(lengths))}).")

    def blanked(self, path: str, whole: str, visible: Visible) -> None:
        if visible.unclosed_line:
            self.sentences.append(
                f"`{path}` opens a comment at line {visible.unclosed_line:,} and never closes it. "
                "That hides the rest of the doc, which was not sent. Close the comment to have it debated."
            )
        if visible.text != whole:
            lines = list(zip(whole.split("\n"), visible.text.split("\n"), strict=True))[:-1]
            touched = sum(before != after for before, after in lines)
            share = max(1, round(100 * (1 - len(visible.text) / len(whole))))
            self.sentences.append(
                f"Comments in `{path}` were blanked: {share}% of its text, on {touched:,} of {len(lines):,} lines."
            )

    def listed(self) -> list[str]:
        if len(self.sentences) <= MAX_CAVEATS:
            return self.sentences
        return [*self.sentences[: MAX_CAVEATS - 1], f"{len(self.sentences) - MAX_CAVEATS + 1:,} more such notes."]
