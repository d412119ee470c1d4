"""A flag that tells running compiled code to stop."""

import numpy as np


class Cancellation:
    """A request to stop. It is held in an array, which compiled code on any thread can poll."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.bool_)

    def cancel(self) -> None:
        self.flag[0] = True

    @property
    def is_cancelled(self) -> bool:
        return bool(self.flag[0])
