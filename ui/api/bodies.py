"""What callers send. The limits are declared here so that the OpenAPI description states them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, Strict, StrictBool

from assistant.answers import Turn
from assistant.limits import MAX_HISTORY, MAX_QUESTION, MAX_TABLE_PAPERS, MAX_TABLE_QUESTIONS, MAX_TOP
from assistant.papers import Filter
from ingest.formats.export import ExportFormat
from ui.api.limits import MAX_BODY, MAX_IDS, MAX_IDS_IN_URL, MAX_PAGE

# Every string has a bound, which also makes pydantic refuse a lone surrogate: JSON allows one, UTF-8 doesn't.
Text = Annotated[str, Field(max_length=MAX_BODY)]
Name = Annotated[str, Field(max_length=200)]
Question = Annotated[str, Field(min_length=1, max_length=MAX_QUESTION)]
Ids = Annotated[tuple[Name, ...], Field(max_length=MAX_IDS)]
Year = Annotated[int, Field(ge=0, le=9999)]
Top = Annotated[int, Field(ge=1, le=MAX_TOP, strict=True)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)  # a misspelt filter must not pass for no filter


class FilterBody(Body):
    year_from: Annotated[Year, Strict()] | None = None
    year_to: Annotated[Year, Strict()] | None = None
    author: Name | None = None
    papers: Ids | None = None

    def value(self) -> Filter:
        return Filter(self.year_from, self.year_to, self.author, self.papers)


class TurnBody(Body):
    question: Question
    status: Name | None = None
    text: Text | None = None
    papers: Ids = ()

    def value(self) -> Turn:
        return Turn(self.question, self.status, self.text, self.papers)


class Filtered(Body):
    filter: FilterBody | None = None

    def only(self) -> Filter | None:
        return self.filter.value() if self.filter else None


class AskBody(Filtered):
    question: Question = Field(examples=["Which GPUs was FlashSampling tested on?"])
    history: tuple[TurnBody, ...] = Field((), max_length=MAX_HISTORY)
    stream: StrictBool = False


class SearchBody(Filtered):
    query: Question = Field(examples=["low-bit quantization"])
    top: Top = 10


class VerifyBody(Body):
    statement: Question
    papers: Ids = ()


class TableBody(Body):
    papers: tuple[Name, ...] = Field(min_length=1, max_length=MAX_TABLE_PAPERS)
    questions: tuple[Question, ...] = Field(min_length=1, max_length=MAX_TABLE_QUESTIONS)


class FilterQuery(Body):
    """A filter in a URL, where a number comes as text, nothing is null, and there is room for fewer ids."""

    year_from: Year | None = None
    year_to: Year | None = None
    author: Name = ""
    papers: tuple[Name, ...] = Field((), max_length=MAX_IDS_IN_URL)

    def value(self) -> Filter:
        return Filter(self.year_from, self.year_to, self.author or None, self.papers or None)


class PageQuery(FilterQuery):
    query: Annotated[str, Field(max_length=MAX_QUESTION)] = ""
    offset: int = Field(0, ge=0, le=2**31)
    limit: int = Field(25, ge=1, le=MAX_PAGE)


class ExportQuery(FilterQuery):
    format: ExportFormat = ExportFormat.jsonl
