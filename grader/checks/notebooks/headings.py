"""Ready-made patterns for the headings that students put over their answers."""

from grader.execution import Section

_STEP_WORD = r"(?:step|question|problem|part|task|q)s?[ #]*"
_AND = r" ?(?:, and|,|and|&|\+|/) ?"
# A dash with spaces around it makes a range only after a plural: "Steps 6 - 9", but not "Step 9 - 10 folds".
_TO = r"(?:[-–]| to |(?<=s \d) [-–] |(?<=s \d\d) [-–] )"
_QUESTION_WORD = r"(?:(?:q|question|task|part|problem|exercise)[ .#]{0,2})"


def numbered_section(number: int, *, last: int, seconds: float | None = None) -> Section:
    """Describe the section under "Step 4", "Question 4", "Steps 4 and 5" or "Parts 3-6", or else under a bare "4.".

    `last` is the highest number in the handout.

        Notebook("hw.ipynb", {f"Step{n}": numbered_section(n, last=6) for n in range(1, 7)})
    """
    if not 0 <= number <= last:
        raise ValueError(f"the number of a section must be from 0 to `last`, which is {last}")
    patterns = [rf"(?:\d\d?{_AND}){{0,12}}{number}\b"]
    if number > 1:
        earlier = "|".join(str(each) for each in range(1, number))
        this_or_later = "|".join(str(each) for each in range(number, last + 1))
        patterns.append(rf"(?:{earlier}){_TO}(?:{this_or_later})\b(?![- ]?fold)")
    return Section(rf"{_STEP_WORD}(?:{'|'.join(patterns)})", fallback=rf"{number}(?:[.):]|\s*$|\s+\D)", seconds=seconds)


def answer_section(number: int, *, seconds: float | None = None) -> Section:
    """Describe the section under "Question 4 Answer" or "Solution to Q4", or else under "Question 4".

    It suits a notebook that holds the handout's own text of each question too.

        Notebook("hw.ipynb", {f"Q{n}": answer_section(n) for n in range(1, 9)})
    """
    number_first = rf"{_QUESTION_WORD}?{number}\W{{0,3}}(?:answer|solution)"
    number_last = rf"(?:answer|solution)\W*(?:to |for )?{_QUESTION_WORD}?{number}\b"
    return Section(f"{number_first}|{number_last}", fallback=rf"{_QUESTION_WORD}{number}\b", seconds=seconds)
