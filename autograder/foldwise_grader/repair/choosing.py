"""Choosing, among a submission's files, the notebook to grade for each master."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from foldwise_check.text import Text
from foldwise_grader.cells import grade_id_of
from foldwise_grader.files import OTHER_ARCHIVES
from foldwise_grader.repair import set_aside
from foldwise_grader.repair.files import Files, is_checkpoint, named_as_notebook
from foldwise_grader.repair.notebook_file import lesson_of, read_notebook
from foldwise_grader.repair.outline import form, outline
from foldwise_grader.repair.rebuilding import rebuild
from foldwise_grader.repair.recognition import recognise
from foldwise_grader.spelling import letters
from foldwise_grader.stages import UNPACK_IT, Absent, MasterNotebook, Origin, Refused, Repaired, SetAside

EXPORTS = (".html", ".htm", ".pdf", ".py", ".docx", ".zip", *OTHER_ARCHIVES)

NOTHING = Text("`{name}.ipynb` was not handed in.", "`{name}.ipynb` が提出されていません。")
ONLY = Text(
    "There is no notebook for `{name}`, only {files}. The .ipynb file itself is needed.",
    "`{name}` のノートブックがなく、{files} だけがあります。.ipynb ファイルそのものが必要です。",
)
LINK = Text(
    "`{file}` is a link, not a file, and links are not followed.",
    "`{file}` はファイルではなくリンクです。リンク先は読み込みません。",
)
OTHER_LESSON = Text(
    "`{file}` is the notebook of the lesson `{lesson}`, not of `{name}`.",
    "`{file}` は `{name}` ではなく、レッスン `{lesson}` のノートブックです。",
)
UNRELATED = Text(
    "`{file}` is a notebook, but not `{name}`: it has none of its exercises.",
    "`{file}` には `{name}` の演習が含まれていません。別のノートブックです。",
)
RENAMED = Text("Graded `{file}` as `{name}.ipynb`.", "`{file}` を `{name}.ipynb` として採点しました。")
UNLIKE = Text(
    "`{file}` has little of `{name}` in it, and may be another assignment's notebook.",
    "`{file}` は `{name}` との共通部分が少なく、別の課題のノートブックかもしれません。",
)
SEVERAL = Text(
    "There are two candidate notebooks with different answers: `{file}` was graded, and `{other}` was not.",
    "解答の異なるノートブックが複数あります。`{file}` を採点し、`{other}` は採点していません。",
)
CHECKPOINT = Text(
    "Only Jupyter's checkpoint `{file}` holds answers. It was graded, but may be out of date.",
    "解答があるのは Jupyter のチェックポイント `{file}` だけです。これを採点しましたが、古い可能性があります。",
)
ZIPPED = Text(
    "`{file}` was graded, but `{other}` may hold other work. {advice}",
    "`{file}` を採点しましたが、`{other}` に別の内容の解答があるかもしれません。{advice}",
)
BESIDE_UNREADABLE = Text(
    "`{file}` was graded, but the file that was meant may be another: {cause}",
    "`{file}` を採点しましたが、提出したかったのは別のファイルかもしれません。{cause}",
)


class _Candidate(NamedTuple):
    path: Path
    master: MasterNotebook
    certain: bool  # that it is this master's notebook
    work: Repaired

    def rank(self) -> tuple[int, ...]:
        count, is_named = len(self.work.answers), self.path.stem == self.master.name
        return count > 0, not is_checkpoint(self.path), self.certain, count, is_named, -len(self.path.parts)

    def written(self) -> Iterator[str]:
        """All that the student wrote, in order."""
        for cell in self.work.notebook.cells:
            if cell.metadata.foldwise.origin == Origin.STUDENT or grade_id_of(cell) in self.work.answers:
                yield form(cell.source)

    def adds_to(self, chosen: "_Candidate") -> bool:
        """Whether it has work that the other lacks. A checkpoint may be older, so only more answers count."""
        if is_checkpoint(self.path):
            return bool(self.work.answers.keys() - chosen.work.answers.keys())
        remaining = chosen.written()
        return self.certain >= chosen.certain and not all(text in remaining for text in self.written())


def repair(folder: Path, masters: list[MasterNotebook]) -> dict[str, Repaired | Refused]:
    """Each master's notebook, rebuilt; or why it cannot be graded, which is `Absent` if there is none."""
    try:
        pile = _Pile(Files(folder), masters)
    except Refused as refusal:
        return {master.name: refusal for master in masters}
    return {master.name: pile.outcome(master) for master in masters}


class _Pile:
    """A submission's notebooks, each with the master that it belongs to."""

    def __init__(self, files: Files, masters: list[MasterNotebook]) -> None:
        self.files, self.masters = files, masters
        self.candidates: list[_Candidate] = []
        self.unreadable: dict[Path, Refused] = {}
        self.strangers: dict[Path, str | None] = {}  # with the lesson that each names
        for path in files.notebooks + files.checkpoints:
            try:
                notebook = read_notebook(path)
            except Refused as refusal:
                if path in files.notebooks and (named_as_notebook(path) or len(files.notebooks) == 1):
                    self.unreadable[path] = refusal
                continue
            found = recognise(notebook, path, masters)
            if found and ((work := rebuild(notebook, found[0])).answers or path in files.notebooks):
                self.candidates.append(_Candidate(path, *found, work))
            elif path in files.notebooks:
                self.strangers[path] = lesson_of(notebook)

    def outcome(self, master: MasterNotebook) -> Repaired | Refused:
        """The fullest notebook, with all that is set aside for it."""
        ranked = sorted((c for c in self.candidates if c.master is master), key=_Candidate.rank, reverse=True)
        unreadable = [why for path, why in self.unreadable.items() if self._may_be(path, master)]
        if unreadable and not any(candidate.work.answers for candidate in ranked):
            return unreadable[0]
        if not ranked:
            return self._why_none(master)
        (path, _, certain, work), shown = ranked[0], self.files.shown
        file = shown(path)
        reasons: list[Text] = []
        if is_checkpoint(path):
            work.doubts.append(CHECKPOINT.fill(file=file))
        if file != f"{master.name}.ipynb":
            work.repairs.insert(0, RENAMED.fill(file=file, name=master.name))
        by_hand = {slot.grade_id for slot in outline(master) if slot.by_hand}
        for other in [other for other in ranked[1:] if other.adds_to(ranked[0])][:3]:
            unseen = {
                n for n, text in other.work.answers.items() if form(text) != form(work.answers.get(n, ""))
            }
            # Whatever the points, the marker would see only one of two written answers.
            found = work.doubts if unseen & by_hand and not is_checkpoint(other.path) else reasons
            found.append(SEVERAL.fill(file=file, other=shown(other.path)))
        if not certain:
            reasons.append(UNLIKE.fill(file=file, name=master.name))
        given = {given.name for each in self.masters for given in each.support_files.values()}
        archives = [p for p in self.files.others if self.files.may_hold_work(p, given)]
        reasons += [ZIPPED.fill(file=file, other=shown(p), advice=UNPACK_IT) for p in archives[:3]]
        reasons += [BESIDE_UNREADABLE.fill(file=file, cause=refusal.cause) for refusal in unreadable[:1]]

        beside = self.files.seen_from(path.parents[1 if is_checkpoint(path) else 0])
        work.own_files = {name: path for name, path in beside.items() if name not in master.support_files}
        notes = [path for path, lesson in self.strangers.items() if not lesson]
        texts = [c.path for c in self.candidates if c.master is not master and c.work.has_prose]
        files = self._without_outputs(beside)
        work.set_aside += [*map(SetAside, reasons), *set_aside.in_files(work, master, files, notes, texts)]
        return work

    def _without_outputs(self, files: dict[str, Path]) -> dict[str, Path]:
        """A file that is just what a cell writes, or what its stub wrote, holds no further work."""
        notebooks = [master.notebook for master in self.masters] + [c.work.notebook for c in self.candidates]
        written = set_aside.written_by(notebooks)
        same = {name for name, text in written if name in files and form(set_aside.head(files[name])) == text}
        return {name: path for name, path in files.items() if name not in same}

    def _may_be(self, path: Path, master: MasterNotebook) -> bool:
        """An unreadable file has only its name to go by. If that is no master's, it may be any of them."""
        named = [other for other in self.masters if letters(other.name) in letters(path.name)]
        return master is max(named, key=lambda other: len(other.name), default=master)

    def _why_none(self, master: MasterNotebook) -> Refused:
        name, shown, alone = master.name, self.files.shown, not self.candidates
        for path, lesson in self.strangers.items():
            cause = OTHER_LESSON if lesson else UNRELATED
            return Refused(cause.fill(file=shown(path), lesson=(lesson or "")[:80], name=name))
        for path in self.files.links:
            if alone or named_as_notebook(path):
                return Refused(LINK.fill(file=shown(path)))
        instead = [
            f"`{shown(path)}`"
            for path in self.files.others
            if shown(path) not in master.support_files
            if alone or (name in path.name and path.suffix.lower() in EXPORTS)
        ]
        if instead:
            return Refused(ONLY.fill(name=name, files=", ".join(instead[:3])))
        return Absent(NOTHING.fill(name=name))
