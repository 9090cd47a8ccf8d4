"""The script that MLflow stores with a model and runs to load it, in place of a pickle."""

from typing import Any

import pandas as pd
from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel, PythonModelContext

import absa_core


class OpinionModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.model = absa_core.load(context.artifacts["model"])

    def predict(
        self,
        context: PythonModelContext,
        model_input: pd.DataFrame,
        params: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        table = self.model.analyze(model_input, min_score=(params or {}).get("min_score", 0.0))
        # With NumPy's types a missing value is NaN, which the scoring server would send as
        # something that is not JSON.
        return table.to_pandas(types_mapper=pd.ArrowDtype)


set_model(OpinionModel())
