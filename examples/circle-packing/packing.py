def pack():
    """26 circles as (x, y, radius), inside the unit square, none overlapping."""
    columns, rows = 6, 5
    radius = 0.999 / (2 * columns)
    grid = [((column + 0.5) / columns, (row + 0.5) / rows, radius) for row in range(rows) for column in range(columns)]
    return grid[:26]
