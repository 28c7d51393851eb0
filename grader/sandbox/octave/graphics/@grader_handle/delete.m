function delete(handles)
  grader_delete(handles);
end
