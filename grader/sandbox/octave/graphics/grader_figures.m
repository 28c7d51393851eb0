function texts = grader_figures()
  % Returns each figure in which something was drawn as JSON, numbered from 1, and forgets them all.
  canvas = grader_canvas.shared();
  for id = canvas.open
    canvas.keep(id);
  end
  things = canvas.things;
  [canvas.things, canvas.open] = deal({}, []);
  texts = {};
  for thing = things
    if strcmp(thing{1}.type, 'figure') && ~isempty(thing{1}.shown)
      described = cellfun(@(shown) describe(thing{1}, shown{1}, shown(2:end)), thing{1}.shown, 'UniformOutput', false);
      texts{end + 1} = jsonencode(struct('number', numel(texts) + 1, 'axes', {described}, 'stack', {thing{1}.stack}));
    end
  end
end

function found = describe(owner, axes, parts)
  found = struct('title', caption(owner, axes, 'title'), 'series', {{}}, 'texts', {{}}, 'ornate', false, ...
                 'grids', {{}}, 'unread', {{}});
  for letter = 'xy'
    limits = grader_limits(axes, parts, letter);
    found.(letter) = struct('label', caption(owner, axes, [letter 'label']), 'low', limits(1), 'high', limits(2), ...
                            'ticks', {words(axes, [letter 'ticklabel'])}, 'fixed', isfield(axes, [letter 'lim']));
    found.(letter).logarithmic = any(strcmpi(words(axes, [letter 'scale']), 'log'));
    found.(letter).tick_positions = list(tick_positions(axes, letter, numel(found.(letter).ticks)));
  end
  for part = parts
    if strcmp(part{1}.type, 'text')
      found.texts = [found.texts, words(part{1}, 'string')];
    elseif strcmp(part{1}.kind, 'unrecorded')
      found.ornate = true;
      if isfield(part{1}, 'cells') && ismatrix(part{1}.cells) && all(size(part{1}.cells) <= 100 & size(part{1}.cells))
        found.grids{end + 1} = cell_grid(part{1}.cells);
      else
        found.unread{end + 1} = ['what `' part{1}.drawn_by '` draws'];
      end
    else
      found.series{end + 1} = series(part{1});
      if numel(part{1}.ydata) > 50000
        found.unread{end + 1} = 'a series of more than 50,000 points';
      end
    end
  end
end

function found = series(part)
  count = min([numel(part.xdata), numel(part.ydata), 50000]);
  kind = part.kind;
  if strcmp(kind, 'line') && any(strcmp(words(part, 'linestyle'), 'none'))
    kind = 'points';
  end
  is_marked = strcmp(kind, 'points') || ~all(strcmp(words(part, 'marker'), 'none'));
  found = struct('kind', kind, 'x', {list(part.xdata(1:count))}, 'y', {list(part.ydata(1:count))}, ...
                 'marked', {list(0:count * is_marked - 1)}, 'label', strjoin(words(part, 'displayname'), ' '));
  found.horizontal = isfield(part, 'horizontal');
  if isfield(part, 'edges')
    found.edges = list(part.edges(isfinite(part.edges))(:)');
    if numel(part.counted) <= 50000
      found.counted = list(part.counted(:)');
    end
  end
end

function found = cell_grid(cells)
  % The limits of the axes do not follow an image, so its coordinates are left unknown.
  [height, width] = size(cells);
  found = struct('rows', height, 'columns', width, 'shape', [height, width, 1], 'values', {list(cells'(:)')}, ...
                 'x', [NaN, NaN], 'y', [NaN, NaN]);
end

function positions = tick_positions(axes, letter, count)
  % Where the labels of the ticks stand. Bars that are given only their heights have their ticks at 1, 2, 3 and on.
  positions = 1:count;
  if isfield(axes, [letter 'tick']) && isnumeric(axes.([letter 'tick']))
    positions = double(axes.([letter 'tick'])(:)');
  end
end

function values = list(values)
  if isscalar(values)
    values = {values};
  end
end

function text = caption(owner, axes, name)
  text = strjoin(words(merge(isfield(axes, name), axes, owner), name), "\n");
end

function lines = words(thing, name)
  lines = {};
  if isfield(thing, name)
    lines = thing.(name);
    if ischar(lines)
      lines = cellstr(lines);
    elseif ~iscell(lines)
      lines = num2cell(lines);
    end
    lines = cellfun(@(line) num2str(grader_plain(line))(:)', lines(:)', 'UniformOutput', false);
  end
end
