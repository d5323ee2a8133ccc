"""The options of a training run. `None` means that the value is chosen to suit the corpus."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from connote.options import About, Checked

MethodName = Literal["joint", "dse", "hierarchical"]
DeviceName = Literal["auto", "cpu", "cuda"]


@dataclass(frozen=True)
class CorpusSettings(Checked):
    min_reviews: Annotated[int | None, About("Smaller categories merge into their parent.", 1)] = None
    max_depth: Annotated[int | None, About("Deeper categories merge: 0 is EFE, 1 s-EFE.", 0)] = None
    min_count: Annotated[
        int | None, About("Words in fewer reviews are left out. Default: 3, by different people.", 1)
    ] = None
    max_words: Annotated[int, About("Size of the vocabulary, phrases included.", 2)] = 100_000
    min_words: Annotated[int, About("Shorter reviews do not train the vectors.", 0)] = 0
    stem: Annotated[bool, About("Merge words with one stem.")] = False
    stop_words: Annotated[bool, About("Leave out stop words.", flags=("--drop-stop-words",))] = False
    phrases: Annotated[bool, About('Find terms such as "battery life". Only joint does.')] = True


@dataclass(frozen=True)
class FitSettings(Checked):
    method: Annotated[MethodName, About("joint answers every query; the others are the papers'.")] = "joint"
    dim: Annotated[int | None, About("Length of a vector. Default: 100, or 200 for dse.", 2, 512)] = None
    window: Annotated[int | None, About("Context words on each side. Default: by method.", 1, 24)] = None
    negatives: Annotated[int | None, About("Negative samples. Default: 10, or 5 for dse.", 1, 32)] = None
    subsample: Annotated[float | None, About("Thins out words above this frequency; 0 keeps all.", 0, 1)] = (
        None
    )
    epochs: Annotated[int | None, About("Passes. Default: more for a small corpus.", 1, 10_000)] = None
    learning_rate: Annotated[float | None, About("The first step size.", 1e-6, 1_000)] = None
    sigma: Annotated[
        float | None, About("Spread of a domain's vectors around its parent's.", 1e-3, 1_000_000)
    ] = None
    sentiment_weight: Annotated[float | None, About("Weight of the labels in the fit.", 0, 100)] = None
    seed: Annotated[int, About("With one thread, a seed gives the same model every time.", 0, 2**32 - 1)] = 0


@dataclass(frozen=True)
class RunSettings(Checked):
    device: Annotated[DeviceName, About("auto takes a GPU if there is one, from 1M words.")] = "auto"
    threads: Annotated[int | None, About("Default: the cores that this process may use.", 1, 1024)] = None
    resume: Annotated[bool, About("Go on from the checkpoint of the same run.")] = False
    checkpoint: Annotated[
        str | Path | None, About("Default: a file in the cache folder.", metavar="FILE")
    ] = None
    checkpoint_seconds: Annotated[float, About("Between saves of the checkpoint.", 0)] = 10.0
    work_dir: Annotated[str | Path | None, About("Where the corpus is spilled.", metavar="FOLDER")] = None
