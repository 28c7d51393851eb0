function series = grader_series(name, inputs)
  % What a call of the plotting function `name` shows: a struct for each series, with its lower-case properties.
  if any(cellfun('isclass', inputs, 'table')) && ~any(strcmp(name, {'stackedplot', 'heatmap'}))
    grader_unsupported('%s of a table', name);
  end
  is_data = cellfun('isnumeric', inputs) | cellfun('islogical', inputs);
  named = find([cellfun(@is_property, inputs), true], 1);
  [options, inputs, is_data] = deal(inputs(named:end), inputs(1:named - 1), is_data(1:named - 1));
  data = inputs(is_data);
  switch name
    case {'plot', 'semilogx', 'semilogy', 'loglog', 'stairs', 'stem'}
      series = lines(inputs, is_data);
    case {'line', 'errorbar'}
      has_no_x = strcmp(name, 'errorbar') && numel(data) == 2;
      series = paired('line', data(1:min(end, merge(has_no_x, 1, 2))));
    case 'scatter'
      series = paired('points', data(1:2));
    case {'area', 'fill', 'patch'}
      series = paired('area', data(1:min(end, 2)));
    case {'bar', 'barh'}
      % A last single number is the width.
      has_no_x = numel(data) > 1 && isscalar(data{2}) && ~isscalar(data{1});
      series = paired('bars', data(1:min(end, merge(has_no_x, 1, 2))));
      if strcmp(name, 'barh')
        for k = 1:numel(series)
          [series{k}.xdata, series{k}.ydata] = deal(series{k}.ydata, series{k}.xdata);
          series{k}.horizontal = true;
        end
      end
    case 'histogram'
      [bins, edges, counted] = binned(data{:});
      series = paired('bars', bins);
      [series{1}.edges, series{1}.counted] = deal(edges, counted);
    case {'imagesc', 'image', 'heatmap'}
      series = {struct('kind', 'unrecorded', 'drawn_by', name)};
      if isscalar(data)
        series{1}.cells = full(real(double(data{1})));
      end
    case 'xline'
      series = paired('guide', {[1; 1] * data{1}(:)', [0; 1]});
    case 'yline'
      series = paired('guide', {[0; 1], [1; 1] * data{1}(:)'});
    otherwise
      series = {struct('kind', 'unrecorded', 'drawn_by', name)};
  end
  for k = 1:numel(series)
    for at = find(cellfun('ischar', options(1:2:end - 1))) * 2 - 1
      series{k}.(lower(options{at})) = options{at + 1};
    end
  end
end

function answer = is_property(input)
  answer = ischar(input) && ~all(any(input(:) == '-:.o+*xsd^v><phrgbcmykw_|', 2)) ...
           && isempty(regexpi(input, '^(filled|stacked|grouped|\W*\w?(square|diamond|red|green|blue|black)\W*)$'));
end

function series = lines(inputs, is_data)
  series = {};
  at = 1;
  while at <= numel(inputs)
    if ~is_data(at)
      error('MATLAB:plot:InvalidData', 'Invalid data argument.');
    end
    last = merge(at < numel(inputs) && is_data(at + 1), at + 1, at);
    group = paired('line', inputs(at:last));
    at = last + 1;
    if at <= numel(inputs) && ischar(inputs{at})
      style = regexprep(inputs{at}, 'red|green|blue|black', '');
      marker = regexp(strrep(style, '-.', ''), '[.o+*xsd^v><ph_|]', 'match', 'once');
      if ~isempty(marker)
        for k = 1:numel(group)
          group{k}.marker = marker;
          group{k}.linestyle = merge(any(style == '-' | style == ':'), '-', 'none');
        end
      end
      at = at + 1;
    end
    series = [series, group];
  end
end

function series = paired(kind, data)
  % One series for each column, from {y} or {x, y}. A vector is matched with either side of a matrix.
  if isempty(data)
    data = {[]};
  end
  [x, y] = deal(full(real(double(data{1}))), full(real(double(data{end}))));
  if isvector(y)
    y = y(:);
  end
  if isscalar(data)
    x = (1:rows(y))';
  elseif isvector(x)
    x = x(:);
  end
  if rows(x) ~= rows(y) && iscolumn(x) && (columns(y) == rows(x) || isscalar(x))
    y = y.';
  elseif rows(x) ~= rows(y) && iscolumn(y) && (columns(x) == rows(y) || isscalar(y))
    x = x.';
  end
  if rows(x) ~= rows(y) || ~(iscolumn(x) || iscolumn(y) || columns(x) == columns(y))
    error('MATLAB:samelen', 'Vectors must be the same length.');
  end
  series = cell(1, merge(isempty(y), 0, max(columns(x), columns(y))));
  for k = 1:numel(series)
    series{k} = struct('kind', kind, 'xdata', x(:, min(k, end))', 'ydata', y(:, min(k, end))');
  end
end

function [data, edges, values] = binned(values, edges)
  % Unless edges are given, the bins are even and not rounded as MATLAB's are.
  if ~nargin || ~any(isfinite(values(:)))
    [data, edges, values] = deal({0, 0}, [], []);
    return
  end
  values = sort(double(values(isfinite(values))(:)));
  if nargin < 2
    edges = ceil(sqrt(numel(values)));
  end
  if isscalar(edges)
    edges = linspace(min(values), max(values) + all(values == values(1)), edges + 1);
  end
  counts = histc(values, edges(:));
  counts(end - 1) = counts(end - 1) + counts(end);
  data = {(edges(1:end - 1) + edges(2:end)) / 2, counts(1:end - 1)};
end
