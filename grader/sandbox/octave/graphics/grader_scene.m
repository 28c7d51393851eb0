classdef grader_scene < handle
  % The figures, axes and series so far, with their properties.
  properties
    % Structs whose fields are lower-case property names. An id is a position here; a discarded one has parent -1.
    things = {};
    % Open figures, the current one last.
    open = [];
  end
  methods
    function handle = accept(self, varargin)
      handle = grader_handle(self.add('other', 0));
    end

    function assign(self, ids, pairs)
      [pairs{:}] = grader_plain(pairs{:});
      for id = ids(ids > 0)(:)'
        for k = find(cellfun('ischar', pairs(1:2:end - 1))) * 2 - 1
          name = lower(pairs{k});
          if self.is(id, 'label') && strcmp(name, 'string')
            self.things{self.things{id}.owner}.(self.things{id}.role) = pairs{k + 1};
          elseif ~any(strcmp(name, {'parent', 'type', 'currentaxes'}))
            self.things{id}.(name) = pairs{k + 1};
          end
        end
      end
    end

    function value = property(self, id, name)
      usual = struct('position', [1 1 560 420], 'outerposition', [0 0 1 1], 'screensize', [1 1 1920 1080], ...
                     'color', [0 0 0], 'fontsize', 10, 'linewidth', 0.5, 'colororder', zeros(7, 3));
      key = lower(name);
      if id && any(strcmp(key, {'title', 'xlabel', 'ylabel'}))
        value = grader_handle(self.add('label', 0, 'owner', id, 'role', key));
      elseif any(strcmp(key, {'xaxis', 'yaxis', 'legend'}))
        value = self.accept();
      elseif id && any(strcmp(key, {'parent', 'currentaxes'}))
        value = grader_handle(self.things{id}.(key));
      elseif self.is(id, 'axes') && any(strcmp(key, {'xlim', 'ylim'}))
        value = grader_limits(self.things{id}, self.things(self.children(id)), key(1));
      elseif id && isfield(self.things{id}, key)
        value = self.things{id}.(key);
      elseif isfield(usual, key)
        value = usual.(key);
      else
        grader_unsupported('Reading the graphics property %s', name);
      end
    end

    function keep(self, owner)
      % Remembers what a figure shows, unless that is nothing.
      shown = {};
      for id = self.children(owner)
        parts = self.things(self.children(id));
        if any(cellfun(@(each) strcmp(each.type, 'series'), parts))
          shown{end + 1} = [self.things(id), parts];
        end
      end
      if ~isempty(shown)
        self.things{owner}.shown = shown;
      end
    end

    function id = add(self, type, parent, varargin)
      pairs = [{'type', type, 'parent', parent}, varargin];
      self.things{end + 1} = cell2struct(pairs(2:2:end), pairs(1:2:end), 2);
      id = numel(self.things);
    end

    function answer = is(self, id, type)
      answer = ~isempty(id) && id(1) > 0 && strcmp(self.things{id(1)}.type, type);
    end

    function ids = children(self, id)
      ids = find(cellfun(@(each) each.parent, self.things) == id)(:)';
    end

    function numbers = numbers(self)
      numbers = cellfun(@(each) each.number, self.things(self.open));
    end
  end
end
