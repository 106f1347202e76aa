from tests import samples


def test_a_lone_file_of_many_records_is_split_as_the_user_says(launch, tmp_path):
    lines = [text for _subject, text in samples.texts(per_subject=4)]
    (tmp_path / "notes.txt").write_text("\n".join(f"{line}." for line in lines))
    user = launch()
    user.drop(tmp_path / "notes.txt")
    user.wait()
    assert user.dialog().split.currentData() == "line"
    user.dialog().accept()
    user.wait(lambda: len(user.session.study.documents) == len(lines))


def test_what_a_file_was_taken_for_can_be_overruled(launch, tmp_path):
    rows = [[text, subject] for subject, text in samples.texts(per_subject=4)]
    user = launch()
    user.drop(samples.write_table(tmp_path / "rows.csv", ["text", "label"], rows))
    user.wait()
    page = user.window.corpus
    user.go_to(page)
    assert len(user.session.study.documents) == len(rows)
    user.pick(page.read_as, "As rows with no header")
    user.click(page.read_again)
    user.wait(lambda: len(user.session.study.documents) == len(rows) + 1)


def test_the_choices_for_files_and_tables_fit_a_small_screen(launch, folder):
    samples.write_table(folder / "rows.csv", ["text", "author"], [[text, subject] for subject, text in samples.texts()])
    user = launch()
    user.drop(folder)
    user.wait()
    user.go_to(user.window.corpus)
    user.wait(user.window.corpus.join_by.isVisible)
    assert user.window.minimumSizeHint().width() <= 1280
