classdef grader_canvas < grader_scene
  % The plotting commands, with MATLAB's rules for which figure and axes are current. Nothing is drawn.
  methods (Static)
    function canvas = shared()
      persistent only = grader_canvas();
      mlock();
      canvas = only;
    end

    function outputs = call(method, name, inputs, wanted)
      [inputs{:}] = grader_plain(inputs{:});
      target = [];
      if ~isempty(inputs) && isa(inputs{1}, 'grader_handle')
        target = double(inputs{1});
        inputs(1) = [];
      end
      value = feval(method, grader_canvas.shared(), name, target, inputs);
      if wanted > 1 && ~isobject(value) || wanted && isempty(value) && ~ischar(value) && ~strcmp(name, 'get')
        grader_unsupported('What %s returns', name);
      end
      is_query = any(strcmp(name, {'gca', 'gcf', 'get', 'ishold'}));
      outputs = repmat({value}, 1, max(wanted, is_query));
    end
  end
  methods
    function handle = choose_figure(self, ~, id, inputs)
      number = [];
      if ~isempty(inputs) && isnumeric(inputs{1})
        [number, inputs] = deal(inputs{1}, inputs(2:end));
        if ~isscalar(number) || number < 1 || number ~= fix(number)
          error('MATLAB:figure:badNumber', 'The argument must be a figure or a positive whole number.');
        end
        id = self.open(self.numbers() == number);
      end
      if isempty(id)
        number = [number, find(~any(self.numbers()(:) == 1:numel(self.open) + 1, 1))](1);
        id = self.add('figure', 0, 'number', number, 'currentaxes', [], 'stack', {}, 'shown', {}, 'tile', 0);
      end
      self.open = [self.open(self.open ~= id), id];
      self.assign(id, inputs);
      handle = grader_handle(id);
    end

    function handle = choose_axes(self, name, id, inputs)
      if self.is(id, 'axes')
        owner = self.things{id}.parent;
        self.choose_figure('', owner, {});
      else
        owner = self.figure_of(id);
        numbers = inputs(cellfun('isnumeric', inputs));
        slot = -numel(self.things);
        if strcmp(name, 'subplot')
          slot = [numbers{:}];
          if isscalar(slot)
            slot = sprintf('%d', slot) - '0';
          end
          if numel(numbers) == 3 && any(slot(3:end) > slot(1) * slot(2))
            error('MATLAB:subplot:SubplotIndexTooLarge', 'Index exceeds number of subplots.');
          end
        elseif strcmp(name, 'nexttile')
          slot = [numbers{cellfun('numel', numbers) == 1}, self.things{owner}.tile + 1](1);
          self.things{owner}.tile = max(self.things{owner}.tile, slot);
        end
        siblings = self.children(owner);
        slots = cellfun(@(each) each.slot, self.things(siblings), 'UniformOutput', false);
        id = siblings(cellfun(@(each) isequal(each, slot), slots));
        if isempty(id)
          if ~strcmp(name, 'axes')
            % A subplot replaces the axes that filled the figure.
            self.remove(siblings(cellfun(@(each) each(1) < 0, slots)));
          end
          id = self.add('axes', owner, 'slot', slot, 'nextplot', 'replace', 'side', 'left');
        end
      end
      self.things{owner}.currentaxes = id;
      handle = grader_handle(id);
    end

    function handle = current(self, name, ~, ~)
      if strcmp(name, 'gcf')
        handle = grader_handle(self.figure_of([]));
      else
        handle = grader_handle(self.axes_of([]));
      end
    end

    function handle = discard(self, name, id, inputs)
      if strcmp(name, 'close')
        if any(strcmp(inputs, 'all'))
          id = self.open;
        elseif ~isempty(inputs) && isnumeric(inputs{1})
          id = self.open(ismember(self.numbers(), inputs{1}));
        elseif isempty(id)
          id = self.open(max(end, 1):end);
        end
        self.remove(id);
      elseif strcmp(name, 'grader_delete')
        self.remove(id(id > 0 & ~arrayfun(@(each) self.is(each, 'other') || self.is(each, 'label'), id)));
      elseif strcmp(name, 'cla')
        id = self.axes_of(id);
        self.remove(self.children(id));
      else
        if strcmp(name, 'clf') && ~isempty(inputs) && isnumeric(inputs{1})
          self.choose_figure('', [], inputs(1));
        end
        id = self.figure_of(id);
        self.remove(self.children(id));
        self.things{id}.tile = 0;
      end
      handle = grader_handle(id);
    end

    function handles = draw(self, name, id, inputs)
      series = grader_series(name, inputs);
      if isempty(id) && ~isempty(series) && isfield(series{1}, 'parent')
        id = double(series{1}.parent);
      end
      id = self.axes_of(id);
      was = self.things{id};
      if strcmp(was.nextplot, 'replace') && ~any(strcmp(name, {'line', 'patch', 'xline', 'yline', 'rectangle'}))
        old = self.children(id);
        self.remove(old(cellfun(@(each) strcmp(each.side, was.side), self.things(old))));
        if ~isfield(was, 'twin')
          self.things{id} = rmfield(was, setdiff(fieldnames(was), {'type', 'parent', 'slot', 'nextplot', 'side'}));
          % As in MATLAB, these set the scale only while the axes are not held.
          for letter = 'xy'(strcmp(name, 'loglog') | strcmp(name, {'semilogx', 'semilogy'}))
            self.things{id}.([letter 'scale']) = 'log';
          end
        end
      end
      ids = zeros(numel(series), 1);
      for k = 1:numel(series)
        [series{k}.type, series{k}.parent, series{k}.side] = deal('series', id, was.side);
        self.things{end + 1} = series{k};
        ids(k) = numel(self.things);
      end
      if isempty(self.things{was.parent}.stack)
        self.things{was.parent}.stack = student_lines();
      end
      handles = grader_handle(ids);
    end

    function handle = label(self, name, id, inputs)
      if strcmp(name, 'sgtitle') || self.is(id, 'figure')
        [id, name] = deal(self.figure_of(id), strrep(name, 'sg', ''));
      else
        id = self.axes_of(id);
      end
      if strcmp(name, 'text')
        at = find(~cellfun('isnumeric', inputs), 1);
        handle = grader_handle(self.add('text', id, 'string', inputs{at}, 'side', self.things{id}.side));
      else
        if ~isempty(inputs) && ~(strcmp(name, 'ylabel') && self.is(id, 'axes') && self.things{id}.side(1) == 'r')
          self.assign(id, {regexprep(name, 's$', ''), inputs{1}});
        end
        handle = grader_handle(self.add('label', 0, 'owner', id, 'role', name));
      end
    end

    function value = limits(self, name, id, inputs)
      ids = id;
      if isempty(ids)
        ids = self.axes_of([]);
      end
      names = {'xlim', 'ylim'}(strcmp(name, 'axis') | strcmp(name, {'xlim', 'ylim'}));
      value = [];
      for k = 1:numel(names)
        if ~isempty(inputs) && isnumeric(inputs{1})
          given = inputs{1};
          if numel(given) < 2 * k || ~(given(2 * k - 1) < given(2 * k))
            error('MATLAB:rulerFunctions:InvalidLimits', 'Limits must be a pair of increasing numbers.');
          end
          self.assign(ids, {names{k}, given(2 * k - 1:2 * k)});
        end
        value = [value, self.property(ids(1), names{k})];
      end
    end

    function held = holding(self, name, id, inputs)
      id = self.axes_of(id);
      held = strcmp(self.things{id}.nextplot, 'add');
      if strcmp(name, 'yyaxis')
        self.assign(id, {'side', inputs{1}, 'twin', true});
      elseif strcmp(name, 'hold')
        held = ~any(strcmp(inputs, 'off')) && (~isempty(inputs) || ~held);
        self.things{id}.nextplot = merge(held, 'add', 'replace');
      end
    end

    function value = access(self, name, id, inputs)
      if isempty(id)
        % The root and figures can be named by number.
        [id, inputs] = deal([self.open(ismember(self.numbers(), inputs{1})), 0](1), inputs(2:end));
      end
      value = [];
      if strcmp(name, 'set')
        self.assign(id, inputs);
      elseif isscalar(inputs)
        value = self.property(id(1), inputs{1});
      else
        grader_unsupported('get without a property name');
      end
    end

    function handle = decorate(self, name, id, inputs)
      if any(strcmp(name, {'xticks', 'yticks'})) && ~isempty(inputs)
        self.assign(self.axes_of(id), {name(1:end - 1), inputs{1}});
      end
      named = self.children(self.axes_of(id));
      if self.is(id, 'series')
        named = id;
      end
      named = named(cellfun(@(each) strcmp(each.type, 'series'), self.things(named)));
      if strcmp(name, 'legend') && ~isempty(inputs) && ~any(strcmp(inputs(1), {'show', 'off', 'hide', 'boxoff'}))
        labels = inputs(1:find([strcmpi(inputs, 'Location') | ~cellfun('ischar', inputs), true], 1) - 1);
        if iscell(inputs{1})
          labels = inputs{1};
        end
        for k = 1:min(numel(labels), numel(named))
          self.things{named(k)}.displayname = labels{k};
        end
      end
      handle = self.accept();
    end

    function remove(self, ids)
      for owner = unique(arrayfun(@(id) self.figure_of(id), ids(:)'))
        self.keep(owner);
      end
      for id = ids(:)'
        self.things{id}.parent = -1;
        self.open(self.open == id) = [];
      end
    end

    function id = figure_of(self, id)
      while ~isempty(id) && id > 0 && ~self.is(id, 'figure')
        id = self.things{id}.parent;
      end
      if isempty(id) || id <= 0
        if isempty(self.open)
          self.choose_figure('', [], {});
        end
        id = self.open(end);
      end
    end

    function id = axes_of(self, id)
      if self.is(id, 'axes')
        id = id(1);
        return
      end
      owner = self.figure_of([]);
      id = self.things{owner}.currentaxes;
      if isempty(id) || self.things{id}.parent < 0
        id = double(self.choose_axes('axes', [], {}));
      end
    end
  end
end

function places = student_lines()
  ours = fileparts(fileparts(mfilename('fullpath')));
  library = __octave_config_info__('fcnfiledir');
  places = {};
  for frame = dbstack('-completenames')'
    if frame.line > 0 && ~isempty(frame.file) && ~any(startsWith(frame.file, {[ours '/'], library}))
      places{end + 1} = struct('file', regexprep(frame.file, '.*[/\\]', ''), 'line', frame.line);
    end
  end
end
