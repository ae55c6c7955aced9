"""How many independent rows a group's rows are worth, where one person has several."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats, critical_z, divide, special
from evenhand.tables import CountTable


def effective_size(weight: Floats, weight_squared: Floats) -> Floats:
    """Kish's (1965) effective sample size."""
    size = weight * (weight / np.where(weight_squared > 0, weight_squared, 1))
    # Never below one person, though the squares of tiny weights round to 0.
    return np.maximum(size, weight > 0)


def paired(
    table: CountTable, group: NDArray[Any], slot: NDArray[Any], slots: int, value: Any = 1.0, variance: Any = 0.0
) -> Floats:
    """Σ w·w′·value·value′ over every two rows of one person, as groups × the slot of one × the slot of the other.

    The table knows these pairs by pool. Where a pool's cells differ in slot or value, a person's rows in it are taken
    to agree, which can only widen an interval.
    """
    assert table.repeats
    assert table.pool is not None
    repeats, pool, groups = table.repeats, table.pool, int(group.max()) + 1
    first, second, pools = repeats.first, repeats.second, len(repeats.weight)
    share = np.nan_to_num(divide(table.weight, repeats.weight[pool]))
    means = np.bincount(pool * slots + slot, share * value, pools * slots).reshape(pools, slots)
    group_of = np.full(pools, -1)
    group_of[pool] = group

    across = (first != second) & (group_of[first] == group_of[second]) & (group_of[first] >= 0)
    one, other, products = first[across], second[across], repeats.products[across]
    sums = np.zeros((groups, slots, slots))
    for column in range(slots):
        partners = np.bincount(one, products * means[other, column], pools)
        np.add.at(sums[:, :, column], group_of, means * partners[:, None])
    sums += sums.swapaxes(1, 2)

    within = np.bincount(first, repeats.products * (first == second), pools)[pool] * share
    own = np.bincount(group * slots + slot, within * (value**2 + variance), groups * slots)
    sums[:, range(slots), range(slots)] += own.reshape(groups, slots)
    return sums


def clustered_size(
    weight: Floats, squared: Floats, pairs: Floats, spread: Floats, agreement: Floats, least: Any = 0.0
) -> Floats:
    """The effective size of a mean, by Kish's design effect with a correction for estimating it.

    ``squared`` is Σw² over rows and ``pairs`` Σw·w′ over every two rows of one person. ``spread`` and ``agreement``
    are the same sums with the rows' residuals multiplied in. The correlation of a person's rows is at least ``least``.
    The size lies between that of independent rows and that of one row a person.
    """
    persons = effective_size(weight, squared + pairs)
    correlation = np.clip(np.nan_to_num(divide(agreement * squared, spread * pairs), nan=1), least, 1)
    freedom = np.maximum(persons - 1, 1)
    # Student's t in place of the normal, and the variance's own bias.
    penalty = (critical_z(0.05) / special().stdtrit(freedom, 0.975)) ** 2 * freedom / (freedom + 1)
    return np.asarray(np.maximum(penalty * effective_size(weight, squared + correlation * pairs), persons))


def share_size(weight: Floats, squared: Floats, pairs: Floats) -> Floats:
    """`clustered_size` for a share. The last axis of each sum, and both of ``pairs``, are misses and hits."""
    total, all_squared, all_pairs = weight.sum(axis=1), squared.sum(axis=1), pairs.sum(axis=(1, 2))
    share = np.nan_to_num(divide(weight[:, 1], total))
    residuals = np.column_stack([-share, 1 - share])
    agreement = np.einsum("ga,gab,gb->g", residuals, pairs, residuals)
    # Rare hits may come all from a few people, none of whom is in the table. This is the chance of that.
    persons = effective_size(total, all_squared + all_pairs)
    unmet = np.minimum(share**persons + (1 - share) ** persons, 1)
    return clustered_size(total, all_squared, all_pairs, (squared * residuals**2).sum(axis=1), agreement, unmet)
