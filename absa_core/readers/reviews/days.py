"""The day that goes into the id of a review that has none."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from absa_core.readers.options import DATE_ORDERS
from absa_core.readers.reviews.dates import read_dates
from absa_core.readers.reviews.identity import DAY_MS, NO_MOMENT


def written_days(raw: pa.Array) -> NDArray[np.int64]:
    """Read each date in the first order that fits it, whatever the options or other rows say.

    So 01/03/2025 always gives one number, though it may not be the day that was meant.
    """
    moments = pa.nulls(len(raw), pa.timestamp("ms"))
    for order in DATE_ORDERS:
        moments = pc.coalesce(moments, read_dates(raw, order, None).moment)
        if moments.null_count == raw.null_count:
            break
    return days_of(moments)


def days_of(moments: pa.Array) -> NDArray[np.int64]:
    """Days, since one export may give a time that another omits."""
    return np.asarray(np.asarray(moments.cast(pa.int64()).fill_null(NO_MOMENT)) // DAY_MS)
