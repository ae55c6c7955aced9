"""The legal ways to hand out all the work, as a mixed-integer program."""

import numpy as np
from numpy.typing import ArrayLike

from evenhand.goods._chores.workload import Times, Workload
from evenhand.goods._clock import Clock
from evenhand.goods._instance import members
from evenhand.goods._rows import Rows


class RotaModel(Rows):
    """A whole-number column for each person and chore: how many times they do it."""

    def __init__(self, workload: Workload, clock: Clock) -> None:
        super().__init__(clock)
        self.workload = workload
        self.check_size(3 * workload.most.size)
        self.pair = np.array(self.columns(workload.most.size)).reshape(workload.most.shape)
        self.upper[:] = workload.most.ravel().tolist()
        for takers, needed in zip(self.pair.T, workload.needed.tolist(), strict=True):
            self.count(takers, needed, needed)
        for person, load in enumerate(workload.loads.tolist()):
            clock.tick()
            self.count(self.pair[person], upper=load)
            doing = {chore: self._doing(person, chore) for chore, rivals in enumerate(workload.clashes) if rivals}
            for chore in doing:
                for rival in sorted(workload.clashes[chore]):
                    if rival > chore:
                        self.count((doing[chore], doing[rival]), upper=1)

    def cost(self, person: int, doer: int | None = None, factor: int = 1) -> dict[int, int]:
        """What a doer's chores would cost a person, times a factor. The default is their own."""
        doer = person if doer is None else doer
        costs = self.workload.costs[person]
        chores = members((self.workload.most[doer] > 0) & (costs > 0))
        return dict(zip(self.pair[doer, chores].tolist(), (costs[chores] * factor).tolist(), strict=True))

    def cap(self, person: int, most: int) -> None:
        self.at_least(self.cost(person, factor=-1), -most)

    def times(self, point: ArrayLike | None) -> Times | None:
        if point is None:
            return None
        times: Times = np.rint(np.asarray(point)[self.pair]).astype(np.int64)
        return times if self.workload.is_legal(times) else None

    def _doing(self, person: int, chore: int) -> int:
        """A 0/1 column that is set if the person does the chore at all."""
        column, most = int(self.pair[person, chore]), int(self.workload.most[person, chore])
        if most <= 1:
            return column
        (doing,) = self.columns(1)
        self.row({column: 1, doing: -most}, upper=0)
        return doing
