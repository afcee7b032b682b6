"""Exporting a chart and its table."""
from test_export import copy_command, export, open_dialog, run_command, wait_preview


def test_a_chart_chosen_in_the_dialog_is_made_again_by_its_command(app, tmp_path):
    app.key("w", "w")
    app.until(lambda: 4 < app.range()[1] - app.range()[0] < 5, "the zoom")
    open_dialog(app)
    app.key("alt+i", "Down", "Down", "alt+s", "Down")
    wait_preview(app, "180 × 75 mm")
    command = copy_command(app)
    assert "--view calltree --from " in command and command.endswith("-o phases-calltree.pdf")
    assert run_command(command, tmp_path / "again") == export(app, tmp_path / "figure.pdf")
