from . import limits as limits
from ._counting import OpenTable as OpenTable, count_table as count_table, open_table as open_table
from ._counts import (
    UNKNOWN as UNKNOWN,
    CountTable as CountTable,
    Direction as Direction,
    Key as Key,
    LeftOut as LeftOut,
    LeftOutReason as LeftOutReason,
    OneDecision as OneDecision,
    RowAccount as RowAccount,
    ScoreBins as ScoreBins,
    YesNo as YesNo,
)
from ._date_cells import DateOrder as DateOrder, day_number as day_number, month_number as month_number
from ._dated import (
    LATE as LATE,
    Cut as Cut,
    DatedTable as DatedTable,
    NumberColumn as NumberColumn,
    Times as Times,
    open_dated as open_dated,
)
from ._dates import Dates as Dates, is_date as is_date, read_dates as read_dates
from ._describe import ColumnSummary as ColumnSummary, Description as Description, describe_columns as describe_columns
from ._describing import check_not_about_people as check_not_about_people
from ._direction import check_direction as check_direction, puts_the_best_last as puts_the_best_last
from ._doubts import settled as settled
from ._durations import clock_minutes as clock_minutes
from ._engines.columns import renumber as renumber
from ._engines.query import Progress as Progress
from ._engines.summing import Summed as Summed
from ._engines.terms import Term as Term
from ._exact import as_exact as as_exact
from ._folding import (
    abridged as abridged,
    clean as clean,
    clean_value as clean_value,
    find_column as find_column,
    find_label as find_label,
    fold as fold,
    fold_label as fold_label,
    fold_value as fold_value,
    no_value as no_value,
    positions as positions,
    shapes as shapes,
    unaccented as unaccented,
    wordless_shapes as wordless_shapes,
)
from ._formats.documents import (
    parse_json as parse_json,
    read_json as read_json,
    read_text as read_text,
    read_toml as read_toml,
)
from ._formats.files import (
    Pasted as Pasted,
    expand_paths as expand_paths,
    is_paths as is_paths,
    rereadable as rereadable,
)
from ._given_names import has_given_name as has_given_name
from ._grid import Grid as Grid, with_columns as with_columns
from ._grid_reading import read_grid as read_grid
from ._headings import (
    COMMON_GOODS as COMMON_GOODS,
    are_made_up as are_made_up,
    heading_words as heading_words,
    holding as holding,
    is_placeholder as is_placeholder,
    may_name_a_good as may_name_a_good,
    names_a_code as names_a_code,
    names_a_good as names_a_good,
    says_whose_id as says_whose_id,
)
from ._holdings import are_ranks as are_ranks
from ._json_values import Unspaced as Unspaced, json_or_source as json_or_source
from ._lookalikes import are_grades_and_steps as are_grades_and_steps, only_look_like_numbers as only_look_like_numbers
from ._lost_points import lost_points as lost_points
from ._margins import MayBeSumError as MayBeSumError, not_a_person as not_a_person
from ._measures import as_measures as as_measures, unread_figures as unread_figures
from ._merging import merge_counts as merge_counts
from ._misreading import OffScaleError as OffScaleError, ticked as ticked
from ._money import check_money as check_money, overall_currency as overall_currency
from ._native import NativeRows as NativeRows
from ._number_columns import (
    as_shown as as_shown,
    no_flag_settles as no_flag_settles,
    parse_numbers as parse_numbers,
    proven_mark as proven_mark,
)
from ._numbers import LARGEST_SHARE as LARGEST_SHARE, as_meant as as_meant, is_number as is_number, unit_of as unit_of
from ._one_decision import one_decision_in as one_decision_in
from ._parts_played import named_twice as named_twice
from ._people import (
    is_table as is_table,
    not_one_table as not_one_table,
    numbered as numbered,
    people_first as people_first,
    read_people as read_people,
)
from ._pivots import check_grid_filled as check_grid_filled
from ._repeated_people import check_one_row_each as check_one_row_each
from ._rewrite import Batch as Batch, Rewrite as Rewrite, Totals as Totals, rewriting as rewriting
from ._rows import RowReader as RowReader, open_rows as open_rows, read_rows as read_rows
from ._sampling import Sample as Sample, Spread as Spread
from ._saved import SavedCounts as SavedCounts, load_counts as load_counts, save_counts as save_counts
from ._side_table import read_side_table as read_side_table
from ._spec import (
    CountSpec as CountSpec,
    Role as Role,
    one_choice as one_choice,
)
from ._stored import Stored as Stored, stored_version as stored_version
from ._stray_codes import (
    may_be_code as may_be_code,
    stray_code as stray_code,
    stray_doubt as stray_doubt,
    stray_score as stray_score,
)
from ._subtotals import (
    check_descriptions as check_descriptions,
    check_summaries as check_summaries,
    without_subtotal_columns as without_subtotal_columns,
    without_subtotals as without_subtotals,
)
from ._summable import Summable as Summable, SummableRows as SummableRows
from ._twins import Spellings as Spellings, twins as twins
from ._typed_rows import Category as Category, Numeric as Numeric, Rows as Rows
from ._values import (
    FEMALE as FEMALE,
    FEW_VALUES as FEW_VALUES,
    MALE as MALE,
    TRUTH as TRUTH,
    ZERO_OR_MISSING as ZERO_OR_MISSING,
    band_labels as band_labels,
    check_ids_whole as check_ids_whole,
    has_other_codes as has_other_codes,
    is_code as is_code,
    is_null as is_null,
    looks_missing as looks_missing,
    marks_nothing as marks_nothing,
    stands_for_empty as stands_for_empty,
)
from ._widened import is_at_cut as is_at_cut
from ._writing import TableKind as TableKind
