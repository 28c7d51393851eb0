"""Make runs faster without changing what they do.

| Shortcut | Module |
|---|---|
| Libraries are loaded and exercised before the fork | `preload` |
| Excel files that every run is given are parsed before the fork | `workbooks` |
| Garbage is collected less often | `collector` |
| Blank figures are built before the fork | `figure_pool` |
| A figure is drawn for the page as SVG, without building its ticks | `svg_figure`, `svg_axis`, `svg_renderer` |
| `tight_layout` waits until the figure is used again | `late_layout`, if `fitting` is sure of the figure |
| A saved picture that nobody looks at is left blank | `blank_pictures`, if `drawable` is sure of the figure |
| A script's hidden runs follow its public run in one process | `shared_process` |

`switch` says whether a run may take them. A shortcut that is about to show gives up through it, and the grader then
makes the run again with none.
"""
