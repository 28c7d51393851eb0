function delete(handles)
  % Takes these things off the canvas.
  grader_delete(handles);
end
