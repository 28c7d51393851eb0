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
  found = struct('title', caption(owner, axes, 'title'), 'series', {{}}, 'texts', {{}}, 'ornate', false);
  for letter = 'xy'
    limits = grader_limits(axes, parts, letter);
    found.(letter) = struct('label', caption(owner, axes, [letter 'label']), 'low', limits(1), 'high', limits(2), ...
                            'ticks', {words(axes, [letter 'ticklabel'])});
  end
  for part = parts
    if strcmp(part{1}.type, 'text')
      found.texts = [found.texts, words(part{1}, 'string')];
    elseif strcmp(part{1}.kind, 'unrecorded')
      found.ornate = true;
    else
      found.series{end + 1} = series(part{1});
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
