"""What the instructed model is asked about a sentence."""

from ...core.models import instructed_model
from .sentence import Sentence


def chance_it_answers(sentence: Sentence, question: str) -> float:
    return _yes(
        f'{_spelt_out(sentence)}\n\nDoes the text above answer the question "{question}"? Answer yes or no.'
    )


def chance_of_yes(sentence: Sentence, question: str) -> float:
    """High also where the sentence merely mentions the subject."""
    evidence = f"Text from the company's report: {_spelt_out(sentence)}"
    return _yes(f"{evidence}\n\nQuestion: {question}\nOPTIONS:\n- yes\n- no")


def _yes(prompt: str) -> float:
    return float(instructed_model().choose(prompt, ["yes", "no"])[0])


def _spelt_out(sentence: Sentence) -> str:
    if sentence.text.lower().rstrip(".") == "none":
        return f"There are no {sentence.heading.rpartition('. ')[2]}."
    return sentence.headed
