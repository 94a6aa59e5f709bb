from benchmarks.scores import Document, score

TEXT = "Ask Ada Quill about Kafka, order 4471."
ADA = [(4, 13, "person")]


def test_a_value_leaks_unless_every_letter_is_masked():
    document = Document(TEXT, ADA)
    assert score([document], [[(4, 7, "person")]]).leak == 100
    assert score([document], [[(4, 7, "person"), (8, 13, "secret")]]).leak == 0


def test_a_stray_mask_is_false_only_in_a_category_that_the_source_labels():
    masks = [*ADA, (20, 25, "person"), (33, 37, "account")]
    assert score([Document(TEXT, ADA)], [masks]).false_masks == 2
    assert score([Document(TEXT, ADA, judged=["person"])], [masks]).precision == 50


def test_unscored_text_counts_neither_way():
    document = Document(TEXT, [(20, 25, "unscored")])
    result = score([document, document], [[(20, 25, "person")], []])
    assert (result.values, result.leaks, result.right_masks, result.false_masks) == (0, 0, 0, 0)


def test_alarms_are_counted_by_size_and_by_document():
    result = score([Document("x" * 25_000)] * 2, [[(0, 1, "person"), (2, 3, "person")], []])
    assert (result.alarms_per_100_kb, result.documents_with_false_mask) == (4, 1)
