"""The window keeps answering on very deep stacks and very long names."""
from traces import three_phases

PUSH = ("%EventDef PajePushState 20\n% Time date\n% Type string\n% Container string\n"
        "% Value string\n%EndEventDef\n")


def test_opening_all_of_a_deep_call_tree(launch, write):
    calls = "".join(f"20 9 S r0 f{level}\n" for level in range(100_000))
    write("deep.paje", three_phases().replace("5 10 R r0\n", PUSH + calls + "5 10 R r0\n"))
    app = launch(write("deep.loomview", '<loomview version="1"><trace relative="deep.paje"/>'
                       '<chart name="calltree" open="yes"><option name="root" value="output"/>'
                       '</chart></loomview>'))
    app.click("table cell", "f0")
    tree = app.find("tree table").queryTable()
    app.key("asterisk")
    app.until(lambda: tree.nRows == 200, "the levels that open")


def test_the_details_of_a_long_name(launch, write):
    app = launch(write("long.paje", three_phases(first_state="begin" + "x" * 5_000_000 + "end")))
    app.wait_range(0, 10)
    app.key("period", "comma")
    assert len(app.find("label", "beginx+…x+end").name) <= 1000
