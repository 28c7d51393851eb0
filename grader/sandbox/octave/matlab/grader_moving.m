function y = grader_moving(name, x, window, varargin)
  % The statistic `name` of a window around each element. `Only` marks the elements that are wanted.
  [options, rest] = grader_options(['mov' name], varargin, 3, 'Endpoints', 'shrink', 'Only', true(size(x)));
  omits = any(strcmp(name, {'min', 'max'})) && ~any(strcmp(rest, 'includenan')) || any(strncmp(rest, 'omit', 4));
  rest(strncmp(rest, 'omit', 4) | strncmp(rest, 'include', 7)) = [];
  if ~ismatrix(x) || any(cellfun('ischar', rest)) || ~any(strcmp(options.Endpoints, {'shrink', 'discard', 'fill'}))
    grader_unsupported('This form of mov%s', name);
  end
  before = {};
  if any(strcmp(name, {'min', 'max', 'std', 'var'}))
    before = {[]};
    if any(strcmp(name, {'std', 'var'})) && ~isempty(rest)
      [before, rest] = deal(rest(1), rest(2:end));
    end
  end
  order = circshift([1 2], [rest{:}, grader_first_dimension(x)](1) - 1);
  [x, wanted] = deal(permute(x + 0, order), permute(options.Only, order));
  if isscalar(window)
    window = [floor(window / 2), ceil(window / 2) - 1];
  end
  count = rows(x);
  offsets = (-min(floor(window(1)), count):min(floor(window(2)), count))';
  y = x;
  places = find(wanted(:))';
  % In batches, so that a long window does not fill the memory.
  batch = ceil(1e6 / numel(offsets));
  for start = 1:batch:numel(places)
    at = places(start:min(start + batch - 1, end));
    row = mod(at - 1, count) + 1 + offsets;
    inside = row >= 1 & row <= count;
    values = NaN(size(row));
    values(inside) = x((at + offsets)(inside));
    y(at) = grader_reduce(name, values, before{:}, 1, 'omitnan');
    if ~omits
      y(at(any(isnan(values) & (inside | strcmp(options.Endpoints, 'fill')), 1))) = NaN;
    end
  end
  if strcmp(options.Endpoints, 'discard')
    y = y(1 - offsets(1):end - offsets(end), :);
  end
  y = permute(y, order);
end
