"""Small Pajé traces whose pictures are known."""
RED, BLUE, GREEN = 0xff0000, 0x0000ff, 0x00ff00

RECORDS = {
    "DefineContainerType": "Alias Type Name",
    "DefineStateType": "Alias Type Name",
    "DefineLinkType": "Alias Type StartContainerType EndContainerType Name",
    "DefineEntityValue": "Alias Type Name Color",
    "CreateContainer": "Time Alias Type Container Name",
    "DestroyContainer": "Time Type Name",
    "SetState": "Time Type Container Value",
    "StartLink": "Time Type Container Value StartContainer Key",
    "EndLink": "Time Type Container Value EndContainer Key",
}
FIELD_TYPES = {"Time": "date", "Color": "color"}


def three_phases(n_nodes=2, first_state="compute", with_message=False):
    """Two ranks to a node. Each is red until 4 s, blue until 8 s and green until 10 s."""
    lines = []
    for number, (name, fields) in enumerate(RECORDS.items()):
        lines += [f"%EventDef Paje{name} {number}",
                  *(f"% {field} {FIELD_TYPES.get(field, 'string')}" for field in fields.split()),
                  "%EndEventDef"]
    lines += ["0 N 0 Node", "0 R N Rank", "1 S R State", "2 L 0 R R Message",
              f'3 c S "{first_state}" "1 0 0"', '3 w S wait "0 0 1"', '3 o S output "0 1 0"']
    ranks = range(2 * n_nodes)
    lines += [f"4 0 n{node} N 0 node-{node}" for node in range(n_nodes)]
    lines += [f"4 0 r{rank} R n{rank // 2} rank-{rank}" for rank in ranks]
    lines += [f"6 0 S r{rank} c" for rank in ranks]
    if with_message:
        lines += ["7 1 L 0 m r0 key", "8 3 L 0 m r3 key"]
    lines += [f"6 {time} S r{rank} {state}" for time, state in ((4, "w"), (8, "o"))
              for rank in ranks]
    lines += [f"5 10 R r{rank}" for rank in ranks]
    return "\n".join(lines) + "\n"
