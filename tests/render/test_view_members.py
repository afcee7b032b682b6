"""A member that a view gains must be carried to another trace and saved, and so be in the test."""
import re
from pathlib import Path

HERE = Path(__file__).parent
HEADERS = "".join(path.read_text() for path in HERE.parents[1].glob("src/render/**/*.h"))
FACTS_OF_THE_TRACE = {"start", "end", "n_containers"}
# Facts of several traces: test-comparison.c saves those.
OF_A_COMPARISON = "compared."
# How test-transfer.c sets the members that it does not name.
SETTERS = {
    "marks": "lv_view_set_mark", "type_marks": "lv_view_set_type_mark",
    "color_rules": "lv_view_add_color_rule", "rows.filter": "lv_row_choice_set_filter",
    "rows.order": "lv_row_choice_set_order", "rows.state_types": "lv_row_choice_set_type",
    "chart_options": "lv_view_set_chart_options",
    "query": "lv_view_set_query", "styles.colors": "lv_name_styles_set_color",
    **dict.fromkeys(["styles.hides_others", "styles.exceptions"], "lv_name_styles_show_only"),
    **dict.fromkeys(["selection.from", "selection.to", "selection.containers"],
                    "lv_selection_extend"),
}


def members(struct):
    """Those of a member that is itself a struct come as "outer.inner"."""
    found = re.search(r"typedef struct \{([^{}]*)\} " + struct + ";", HEADERS)
    body = re.sub(r"(?s)/\*.*?\*/", "", found[1]) if found else ""
    for kind, pointer, name in re.findall(r"(\w+) (\**)(\w+)(?:\[\w+\])?;", body):
        inner = [] if pointer else list(members(kind))
        yield from [f"{name}.{each}" for each in inner] or [name]


def test_transferring_and_saving_are_tested_with_every_member_set():
    source = (HERE / "test-transfer.c").read_text()
    choices = re.search(r"(?s)LvView \*choose\(.*?\n}", source)[0]
    everything = {name for name in members("LvView") if not name.startswith(OF_A_COMPARISON)}
    assert everything > FACTS_OF_THE_TRACE | set(SETTERS)
    assert [name for name in sorted(everything - FACTS_OF_THE_TRACE)
            if not re.search(SETTERS.get(name, f"view->{name}") + r"\b", choices)] == []


def test_saving_is_tested_with_every_figure_setting():
    source = (HERE / "test-transfer.c").read_text()
    choices = re.search(r"(?s)choose_figure\(void.*?\n}", source)[0]
    everything = set(members("LvFigureSettings"))
    assert "dpi" in everything
    assert [name for name in sorted(everything)
            if not re.search(rf"(figure->|_set_){name}\b", choices)
            or not re.search(rf"\bb->{name}\b", source)] == []
