function ids = double(handles)
  ids = zeros(size(handles));
  parts = struct(handles);
  given = ~cellfun('isempty', {parts.id});
  ids(given) = [parts.id];
end
