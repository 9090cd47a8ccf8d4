"""The parameters that flows share. Their descriptions and limits make the Prefect UI's forms."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from absa_core.config import RECIPES
from absa_core.readers.options import ReadOptions

# An optional path is "" rather than None, for which the UI would show a choice between two types.
Reviews = Annotated[
    list[str],
    Field(min_length=1, description="Review files, folders or patterns, on the machine that runs."),
]
Aspects = Annotated[str, Field(min_length=1, description="aspects.yaml: the aspects and seeds.")]
Name = Annotated[str, Field(min_length=1, description="The model's name in the registry.")]
ModelAddress = Annotated[
    str, Field(min_length=1, description="models:/NAME@champion, models:/NAME/3 or a folder.")
]
Recipe = Annotated[
    str, Field(description="`paper` downloads nothing.", json_schema_extra={"enum": [*RECIPES]})
]
Changes = Annotated[
    tuple[str, ...], Field(description="Changes to the recipe's settings, each as NAME=VALUE.")
]
Eval = Annotated[str, Field(description="A labelled file to measure and gate the model with.")]
Labels = Annotated[str, Field(description="A labelled file to teach the model with.")]
Teacher = Annotated[str, Field(description="A label table that another tool filled, as a teacher.")]
Targets = Annotated[str, Field(description="A file of labelled targets to fine-tune on.")]
Vectors = Annotated[str, Field(description="Pretrained word vectors to start from.")]
Seed = Annotated[int, Field(ge=0, lt=2**31, description="The seed of all random numbers.")]
Threads = Annotated[int, Field(ge=0, description="The threads to use; 0 for all cores.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], Field(description="Where torch trains.")]
Dask = Annotated[str, Field(description="A Dask scheduler to send shards to: tcp://HOST:PORT.")]
ProjectFile = Annotated[str, Field(min_length=1, description="The project file, absa.yaml.")]


class Reading(BaseModel):
    """How the review files are read. What is left empty is worked out from each file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    text_column: str | tuple[str, ...] = Field(
        default="", description="The reviews' text, or a list of several; a.b for a nested field."
    )
    title_column: str = Field(default="", description="A title to analyse along with the text.")
    id_column: str = Field(default="", description="The reviews' ids, or `none`.")
    date_column: str = Field(default="", description="The reviews' dates, or `none`.")
    rating_column: str = Field(default="", description="The reviews' ratings, or `none`.")
    encoding: str = Field(default="", description="Of text files: utf-8, cp1252, utf-16, ...")
    separator: str = Field(default="", description="Of CSV files: one character, or `tab`.")
    sheet: str = Field(default="", description="Of a workbook: its name, or its number from 1.")
    date_order: str = Field(default="", pattern="^(dmy|mdy|ymd|)$", description="dmy, mdy or ymd.")
    as_of: str = Field(
        default="", description="The day from which `3 months ago` counts: YYYY-MM-DD."
    )
    skip_damaged: bool = Field(
        default=False, description="Go on even if most of a file is damaged."
    )

    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(exclude_defaults=True))


AS_FOUND = Reading()
