"""The cleaning job with python-calamine, which keeps no history: peer.py IN.xlsx OUT.csv"""
import csv
import sys

import python_calamine

source, target = sys.argv[1:]
first = python_calamine.load_workbook(source).get_sheet_by_index(0)
grid = first.to_python()
for start, end in first.merged_cell_ranges:
    value = grid[start[0]][start[1]]
    if value == "부산 Pusan":
        value = "부산 Busan"
    for line in grid[start[0]:end[0] + 1]:
        for col in range(start[1], end[1] + 1):
            line[col] = value
with open(target, "w", encoding="utf-8", newline="") as file:
    csv.writer(file).writerows(grid[1:])
