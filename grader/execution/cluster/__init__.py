"""Make students' runs on the workers of a Dask cluster. Judging, and all that knows an answer, stays with the grader.

`client` is the executor that the grader uses, `members` decides which workers may take part, and `scheduler` is the
connection to Dask. `worker` runs on each worker. `wire` has the messages between the two sides.
"""
