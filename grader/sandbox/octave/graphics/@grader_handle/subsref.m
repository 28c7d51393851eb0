function value = subsref(handles, index)
  % Reads a property of the first handle, or picks some of them.
  ids = double(handles);
  if strcmp(index(1).type, '.')
    value = get(grader_handle(ids(1)), index(1).subs);
  else
    value = grader_handle(subsref(ids, index(1)));
  end
  if numel(index) > 1
    value = subsref(value, index(2:end));
  end
end
