"""Explaining a wrong answer that matches no declared mistake. Nothing here runs student code."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from foldwise_check import verdict
from foldwise_check.cases import Case
from foldwise_check.clues import Clue, Clues, Sign
from foldwise_check.editing.edit import GENERAL, Slip
from foldwise_check.editing.program import Place
from foldwise_check.explaining import crashes, fits, forms, inputs, parts, relations
from foldwise_check.explaining.signs import SIGNS
from foldwise_check.explaining.slips import SLIPS
from foldwise_check.keys import Key
from foldwise_check.matching import agreeing, differing_facts, nearest_right_run
from foldwise_check.quoting import quote_element, quote_fact, quote_inputs, quote_places, quote_plain
from foldwise_check.readers import Reading
from foldwise_check.text import NOTHING, Text
from foldwise_check.verdict import NOT_YET, Explanation, Verdict, explanation

ONE_CHANGE = Text(
    "One small change at the marked place makes every visible case pass.",
    "印を付けた箇所を少し直すだけで、公開されているケースはすべて通ります。",
)
SAME_CHANGE = Text(
    "Mending this at the marked places makes every visible case pass.",
    "印を付けた各箇所でこの点を直すと、公開されているケースはすべて通ります。",
)
SECOND_CHANGE = Text(
    "Together with a second change, that makes every visible case pass: {seen} {advice}",
    "もう 1 か所と合わせて直すと、公開されているケースはすべて通ります。{seen}{advice}",
)
ANY_CHANGE = Text(
    "One small change at any one of the marked places makes every visible case pass, so only one need be wrong. Check that they fit together.",
    "印のどれか 1 か所を少し直すだけで、公開されているケースはすべて通ります。誤りは 1 か所だけかもしれないので、互いのつじつまが合っているか確認してください。",
)
OR_ELSE = Text("Or else, {seen} {advice}", "あるいは、{seen}{advice}")
THEN = Text(
    "With that mended, your results are those of another mistake: “{name}”. Check again for its explanation.",
    "ここを直すと、別の間違い「{name}」の結果と一致します。直してから再度チェックすると、その説明が表示されます。",
)
AT_LINE = Text("line {line}: {seen}", "{line} 行目：{seen}")
SHAPES = Text("Shapes at that moment: {shapes}.", "そのときの形：{shapes}。")
ALSO = Text("Also, {seen}", "また、{seen}")
AS_IT_STANDS = Text("As it stands, {seen}", "現状では、{seen}")
LOOK_AT = Text("Look at {seen}", "{seen}")
IN_YOUR_CODE = Text("A change that mends it was found at {seen}", "次の箇所の修正で直ります。{seen}")
FROM_RESULTS = Text(
    "This is read from what your function does; other code can have the same effect.",
    "これは関数の動作から判断したもので、別の書き方でも同じ結果になることがあります。",
)
DEPARTS = explanation(
    (
        "",
        "the marked code is the first to give values that the worked solution does not have.",
        "The fault may be there, in the values that it is given, or in a later step, since another route can be right too. Say in words what it computes and from which rows, and whether the task asks for just that.",
    ),
    (
        "",
        "印の計算で初めて、模範解答の途中経過にない値が現れます。",
        "別の手順でも正解はありえるので、原因は、この計算か、そこに渡している値か、あとの計算にありそうです。それぞれ、どの行から何を求めているかを言葉にして、課題と見比べましょう。",
    ),
)
ANOTHER_ROUTE = Text(
    "That step may only be another route, with the fault before or after it.",
    "その計算は手順が違うだけで、原因はその前後にあるのかもしれません。",
)
UNPROVEN = Text(
    "This was seen in your code, and may not be the only cause, or a cause at all.",
    "これはコードから読み取れたことで、原因がほかにある可能性もあります。",
)
RETURNED = Text("{evidence}\n\nyou returned\n  {value}", "{evidence}\n\nあなたの戻り値\n  {value}")
PLAN = Text(
    "For comparison, the exercise's plan: {plan}", "参考までに、この演習の手順は次のとおりです。{plan}"
)
VALUES = Text(
    "{evidence}\n\nthe last values of your variables\n{values}", "{evidence}\n\n各変数の最後の値\n{values}"
)
MOST_SHAPES = 6

# These are often harmless, so they lead only where nothing else is known.
WEAK_SIGNS = Sign.UNUSED_ARGUMENT, Sign.UNUSED_VARIABLE


def explain_result(key: Key, readings: list[Reading], observations: Any, clues: Clues) -> Verdict:
    """For readings of the visible cases, of which at least one is wrong."""
    number, run = nearest_right_run(key, readings)
    fact = differing_facts(key, readings[number], run[number])[0]
    received, expected = readings[number].facts.get(fact), run[number].facts[fact]
    element = quote_element(received, expected, agreeing(received, expected, key.tolerance))
    given = quote_inputs(key.decoded_cases[number])
    plain = verdict.wrong_value(given, fact, quote_fact(received), quote_fact(expected), element)
    form = key.decoded_cases[number].form
    if form and (words := forms.describe(form, fact, received, expected)):
        return replace(plain, headline=NOT_YET.fill(seen=words[0]), advice=words[1])

    if isinstance(expected, bool | np.bool_):  # a property says little without the result that lacks it
        value = quote_plain(observations[number]["calls"][0]["value"])
        plain = replace(plain, evidence=RETURNED.fill(evidence=plain.evidence, value=value))

    is_choice = isinstance(expected, str | list) or (isinstance(expected, int | float) and not expected % 1)
    wrong_fit, right_fits = fits.compare(
        key, number, observations[number], is_choice and not isinstance(expected, bool)
    )
    described = [
        relations.between_results(key, readings),
        wrong_fit,
        *parts.describe(key, readings),
        *inputs.describe(key, readings),
        right_fits,
    ]
    # What has a name says more than what only narrows the fault down.
    ranked = sorted((found for found in described if found), key=lambda found: found.name == NOTHING)
    return _explained(key, plain, clues, ranked)


def explain_crash(key: Key, case: Case, error: str, message: str, line: str, clues: Clues) -> Verdict:
    plain = verdict.crashed(error, message, line, quote_inputs(case))
    translation = crashes.translate(error, message)
    found = _explained(key, plain, clues, [translation] if translation else [])
    names = set(re.findall(r"\w+", line))
    shapes = [f"`{name}` {shape}" for name, shape in clues.shapes.items() if name in names]
    if shapes and error in ("ValueError", "IndexError", "LinAlgError", "AxisError"):
        found = replace(
            found, advice=_join([found.advice, SHAPES.fill(shapes=", ".join(shapes[:MOST_SHAPES]))])
        )
    return found


def explain_form(key: Key, plain: Verdict, clues: Clues) -> Verdict:
    """For a result that is missing or cannot be read. What the task asks for is still worth saying."""
    found = _explained(key, plain, replace(clues, signs=[], steps=[], values={}), [])
    return found if found == plain else replace(found, advice=_join([found.advice, plain.advice]))


def with_place(key: Key, named: Verdict, clues: Clues) -> Verdict:
    """Add to a named mistake where it is, or else that only its effect was seen."""
    if len(clues.repairs) != 1 or clues.then:
        return replace(named, advice=_join([named.advice, FROM_RESULTS]))
    located, places = _located(key, clues)
    code = quote_places(places)
    advice = _join([named.advice, IN_YOUR_CODE.fill(seen=located.seen), located.advice])
    return replace(named, advice=advice, evidence=Text(code, code))


def _explained(key: Key, plain: Verdict, clues: Clues, described: list[Explanation]) -> Verdict:
    """Lead with the surest explanation, and add the next."""
    strong = [clue for clue in clues.signs if clue.kind not in WEAK_SIGNS]
    weak = [_words(clue) for clue in clues.signs if clue.kind in WEAK_SIGNS][:1]
    named = [found for found in described[:1] if found.name != NOTHING]
    if clues.repairs:
        lead, places = _located(key, clues)
        # A sign with no place comes from rearranging the input, so it too was seen in the results.
        seen = [*(_words(clue) for clue in strong[:1] if not clue.places), *named][:1]
        more = [AS_IT_STANDS.fill(seen=found.seen) for found in seen if found.name != lead.name]
        # What was seen is surer than what such an edit suggests.
        if seen and clues.repairs[0].kind in GENERAL | {Slip.CONTAINER}:
            advice = _join([LOOK_AT.fill(seen=lead.seen), lead.advice])
            lead, more = Explanation(lead.name if lead.name.en else seen[0].name, seen[0].seen, advice), []
    elif strong:
        lead, places = _at_line(strong[0]), strong[0].places
        more = [ALSO.fill(seen=found.seen) for found in named] + ([UNPROVEN] if places else [])
    else:
        places = clues.steps
        step = [_with_lines(DEPARTS, places)] if places else []
        known = [*named, *step, *weak, *described[len(named) :]][: 2 + len(weak)]
        lead, *rest = known or [Explanation(NOTHING, NOTHING)]
        more = [ALSO.fill(seen=found.seen) for found in rest]
        more += [ANOTHER_ROUTE] if named and step else []
        if not named and plain.headline == verdict.DIFFERS:
            # No cause is known, so give the student what they need to look for it.
            more += [PLAN.fill(plan=hint) for hint in key.hints[1:2]]
    values = "\n".join(f"  {name} = {value}" for name, value in clues.values.items())
    if values and not (clues.repairs or strong):
        plain = replace(plain, evidence=VALUES.fill(evidence=plain.evidence, values=values))
    code = quote_places(places)
    evidence = Text("{code}\n\n{rest}", "{code}\n\n{rest}").fill(code=code, rest=plain.evidence)
    return replace(
        plain,
        headline=NOT_YET.fill(seen=lead.seen) if lead.seen.en else plain.headline,
        advice=_join([lead.advice if lead.advice.en else plain.advice, *more]),
        evidence=evidence if code else plain.evidence,
        cause=lead.name if lead.name.en else plain.cause,
    )


def _located(key: Key, clues: Clues) -> tuple[Explanation, list[Place]]:
    first, *second = clues.repairs
    if clues.rivals:
        return _one_of([first, *clues.rivals])
    if second and second[0].kind == first.kind:
        first, second = replace(first, places=first.places + second[0].places), []
    mistake = next((mistake for mistake in key.mistakes if mistake.id == clues.then), None)
    if second:
        ending = SECOND_CHANGE.fill(seen=_at_line(second[0]).seen, advice=_words(second[0]).advice)
    elif mistake:
        ending = THEN.fill(name=mistake.name)
    else:
        ending = SAME_CHANGE if first.places[1:] else ONE_CHANGE
    lead = _at_line(first)
    places = [place for clue in clues.repairs for place in clue.places]
    return replace(lead, advice=_join([lead.advice, ending])), places


def _one_of(repairs: list[Clue]) -> tuple[Explanation, list[Place]]:
    """Any of these edits would do, so none is named as the cause, unless all are of one kind."""
    lead, *others = (
        _at_line(Clue(kind, [place for clue in repairs if clue.kind == kind for place in clue.places]))
        for kind in dict.fromkeys(clue.kind for clue in repairs)
    )
    alternatives = [OR_ELSE.fill(seen=other.seen, advice=other.advice) for other in others]
    advice = _join([lead.advice, *alternatives, ANY_CHANGE])
    places = [place for clue in repairs for place in clue.places]
    return Explanation(NOTHING if others else lead.name, lead.seen, advice), places


def _words(clue: Clue) -> Explanation:
    return SLIPS[clue.kind] if isinstance(clue.kind, Slip) else SIGNS[clue.kind].fill(name=clue.name)


def _at_line(clue: Clue) -> Explanation:
    return _with_lines(_words(clue), clue.places)


def _with_lines(words: Explanation, places: list[Place]) -> Explanation:
    lines = ", ".join(map(str, sorted({place.number for place in places})))
    return replace(words, seen=AT_LINE.fill(line=lines, seen=words.seen)) if lines else words


def _join(sentences: Sequence[Text]) -> Text:
    return Text(" ".join(text.en for text in sentences if text.en), "".join(text.ja for text in sentences))
