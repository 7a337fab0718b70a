from bjlab.tables.auditing.record_batches import coded, zipped


def test_a_function_is_called_once_for_each_value_and_equal_results_are_merged():
    seen = []
    lengths = coded(["ab", "c", "ab", "de"]).map(lambda text: seen.append(text) or len(text))
    assert (list(lengths), lengths.values, seen) == ([2, 1, 2, 2], [2, 1], ["ab", "c", "de"])


def test_columns_are_zipped_row_by_row():
    letters, numbers = "abaaba", [1, 2, 1, 3, 2, 2]
    rows = zipped(coded(letters), coded(numbers))
    assert (list(rows), len(rows.values)) == (list(zip(letters, numbers, strict=True)), 4)
