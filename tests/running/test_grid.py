from armcycles.running.grid import Point, expand_grid, parse_axes


def test_axes_of_the_command_line():
    axes = parse_axes(["dl1.size=4k, 8k", r"cflags=-Wl\,-z"])
    assert expand_grid(axes) == [Point({"dl1.size": "4k"}, "-Wl,-z"), Point({"dl1.size": "8k"}, "-Wl,-z")]
