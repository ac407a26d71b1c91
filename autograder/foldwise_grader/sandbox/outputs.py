"""From whatever a worker said to outputs that are valid for nbformat and bounded in size."""

import json
from typing import Any

from nbformat import NotebookNode, from_dict

from foldwise_check.text import Language, Text
from foldwise_grader.sandbox.limits import MB, Limits
from foldwise_grader.sandbox.process import Result
from foldwise_grader.spelling import storable

MAX_NOTEBOOK_BYTES = 30 * MB
MAX_RICH_TEXT = 2 * MB
IMAGES = ("image/png", "image/jpeg")
TEXTS = ("text/plain", "text/html", "text/markdown", "text/latex", "image/svg+xml")

CUT = Text("[The rest of this output is left out.]", "［これ以降の出力は省略されています。］")
STOPPED = Text("This cell was stopped. {why}", "このセルの実行は中止されました。{why}")


class Outputs:
    """Cleans the outputs of one notebook, which share an allowance."""

    def __init__(self, limits: Limits, language: Language) -> None:
        self.limits, self.language = limits, language
        self.room = MAX_NOTEBOOK_BYTES

    def of(self, result: Result, count: int) -> list[NotebookNode]:
        outputs: list[dict[str, Any]] = []
        characters, cut = int(self.limits.output_characters), result.cut
        for raw in result.outputs:
            output = self._clean(raw, count)
            if output and output["output_type"] == "stream":
                cut |= len(output["text"]) > characters
                output["text"] = output["text"][:characters]
                characters -= len(output["text"])
            if not output or output.get("text") == "":
                continue
            size = len(json.dumps(output))
            if size > self.room:
                cut = True
                continue
            self.room -= size
            if outputs and "name" in output and outputs[-1].get("name") == output["name"]:
                outputs[-1]["text"] += output["text"]
            else:
                outputs.append(output)
        if cut:
            outputs.append(
                {"output_type": "stream", "name": "stdout", "text": f"\n{CUT.into(self.language)}\n"}
            )
        if result.stop:
            message = STOPPED.fill(why=result.stop.explain(self.limits)).into(self.language)
            outputs.append(
                {"output_type": "error", "ename": "Stopped", "evalue": message, "traceback": [message]}
            )
        return [from_dict(output) for output in outputs]

    def _clean(self, raw: Any, count: int) -> dict[str, Any] | None:
        most = int(self.limits.output_characters)
        match raw:
            case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
                return {"output_type": "stream", "name": name, "text": storable(text)}
            case {"output_type": "error", "ename": str(name), "evalue": str(value), "traceback": list(lines)}:
                traceback = "\n".join(line.rstrip("\n") for line in lines if isinstance(line, str))
                name, value, traceback = (storable(text[:most]) for text in (name, value, traceback))
                return {"output_type": "error", "ename": name, "evalue": value, "traceback": [traceback]}
            case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
                kept = {
                    form: storable(value[:most] if form == "text/plain" else value)
                    for form, value in data.items()
                    if isinstance(value, str)
                    and (form in (*IMAGES, "text/plain") or (form in TEXTS and len(value) < MAX_RICH_TEXT))
                }
                numbered = {"execution_count": count} if kind == "execute_result" else {}
                return {"output_type": kind, "data": kept, "metadata": {}} | numbered
        return None
