function ids = double(handles)
  % Returns the ids of the handles, with 0 for one that is not set.
  ids = zeros(size(handles));
  parts = struct(handles);
  given = ~cellfun('isempty', {parts.id});
  ids(given) = [parts.id];
end
