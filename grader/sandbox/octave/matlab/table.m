classdef table
  % Named columns of equal height.
  properties (Access = private)
    data = cell(1, 0);
  end
  properties
    Properties = struct('VariableNames', {cell(1, 0)}, 'RowNames', {{}}, 'VariableDescriptions', {{}}, ...
                        'VariableUnits', {{}}, 'Description', '', 'DimensionNames', {{'Row', 'Variables'}});
  end
  methods
    function T = table(varargin)
      count = find([cellfun(@(each) ischar(each) && isrow(each), varargin), true], 1) - 1;
      options = grader_options('table', varargin(count + 1:end), 0, 'VariableNames', {}, 'RowNames', {}, 'Size', [], ...
                               'VariableTypes', {});
      T.data = varargin(1:count);
      if ~isempty(options.Size)
        if ~all(strcmp(options.VariableTypes, 'double'))
          grader_unsupported('An empty table of other types than double');
        end
        T.data = num2cell(zeros(options.Size), 1);
      end
      names = options.VariableNames;
      if isempty(names)
        names = grader_numbered('Var', numel(T.data));
        for k = 1:count
          written = inputname(k, false);
          names{k} = merge(isvarname(written), written, names{k});
        end
      end
      T = checked(T, names, options.RowNames);
    end

    function varargout = size(T, varargin)
      count = 0;
      if ~isempty(T.data)
        count = size(T.data{1}, 1);
      end
      [varargout{1:nargout}] = size(sparse(count, numel(T.data)), varargin{:});
    end

    function count = numel(T, varargin)
      % Octave itself asks how many values an index gives. Only a call that was written out has a named input.
      count = 1;
      try
        count = merge(nargin == 1 && ~isempty(inputname(1, false)), prod(size(T)), 1);
      end
    end

    function count = length(~)
      grader_unsupported('length of a table');
    end

    function answer = isempty(T)
      answer = ~all(size(T));
    end

    function last = end(T, k, ~)
      last = size(T, k);
    end

    function varargout = subsref(T, index)
      key = subscript(index(1));
      if ~strcmp(index(1).type, '.')
        [lines, variables] = located(T, key);
        value = picked(T, variables);
        value.data = cellfun(@(column) column(lines, :), value.data, 'UniformOutput', false);
        if ~isempty(T.Properties.RowNames)
          value.Properties.RowNames = T.Properties.RowNames(lines);
        end
        if strcmp(index(1).type, '{}')
          value = table2array(value);
        end
      elseif strcmp(key, 'Properties')
        value = T.Properties;
      elseif strcmp(key, 'Variables')
        value = table2array(T);
      else
        value = T.data{positions(T.Properties.VariableNames, key)};
      end
      varargout = {value};
      if numel(index) > 1
        varargout = {subsref(value, index(2:end))};
      end
    end

    function T = subsasgn(T, index, value)
      deletes = isscalar(index) && isa(value, 'double') && size_equal(value, []);
      key = subscript(index(1));
      if numel(index) > 1
        if strcmp(key, 'Properties')
          value = grader_plain(value);
        end
        old = [];
        if ~ischar(key) || any(strcmp(key, [T.Properties.VariableNames, {'Properties', 'Variables'}]))
          old = subsref(T, index(1));
        end
        value = subsasgn(old, index(2:end), value);
      end
      if strcmp(index(1).type, '.') && strcmp(key, 'Properties')
        T.Properties = value;
      elseif strcmp(index(1).type, '.') && strcmp(key, 'Variables')
        T = subsasgn(T, substruct('{}', {':', ':'}), value);
      elseif strcmp(index(1).type, '.')
        if deletes
          T = removevars(T, key);
        elseif ischar(key) && ~any(strcmp(key, T.Properties.VariableNames))
          [T.Properties.VariableNames{end + 1}, T.data{end + 1}] = deal(key, value);
        else
          T.data{positions(T.Properties.VariableNames, key)} = value;
        end
      elseif deletes && isequal(key{1}, ':')
        T = removevars(T, key{2});
      elseif deletes
        kept = true(size(T, 1), 1);
        kept(located(T, key)) = false;
        T = subsref(T, substruct('()', {kept, ':'}));
      else
        [lines, variables] = located(T, key);
        if istable(value)
          value = value.data;
        elseif ~iscell(value) || strcmp(index(1).type, '{}')
          value = num2cell(value, 1);
        elseif rows(value) > 1
          grader_unsupported('Assigning several rows of cells to a table');
        end
        if ~isscalar(value) && numel(value) ~= numel(variables)
          error('MATLAB:table:WrongNumberRHSCols', 'The value must have a column for each variable.');
        elseif any(variables > numel(T.data))
          grader_unsupported('Adding variables to a table by number');
        end
        for k = 1:numel(variables)
          column = T.data{variables(k)};
          column(lines, :) = value{min(k, end)};
          T.data{variables(k)} = column;
        end
      end
      T = checked(T, T.Properties.VariableNames, T.Properties.RowNames);
    end

    function T = horzcat(varargin)
      [T, others] = joinable(varargin{:});
      for other = others
        T.data = [T.data, other{1}.data];
        T = checked(T, [T.Properties.VariableNames, other{1}.Properties.VariableNames], T.Properties.RowNames);
      end
    end

    function T = vertcat(varargin)
      [T, others] = joinable(varargin{:});
      for other = others
        below = picked(other{1}, T.Properties.VariableNames);
        T.data = cellfun(@vertcat, T.data, below.data, 'UniformOutput', false);
        T.Properties.RowNames = [T.Properties.RowNames; below.Properties.RowNames];
      end
    end

    function A = table2array(T)
      A = horzcat(T.data{:});
    end

    function T = removevars(T, variables)
      T = picked(T, setdiff(1:numel(T.data), positions(T.Properties.VariableNames, variables)));
    end

    function T = renamevars(T, old, new)
      T.Properties.VariableNames(positions(T.Properties.VariableNames, old)) = cellstr(new);
    end

    function [T, order] = sortrows(T, variables = ':', direction = 'ascend')
      keys = table2array(picked(T, variables));
      if isobject(keys)
        grader_unsupported('Sorting a table by strings');
      end
      [~, order] = sortrows(keys, 1:columns(keys), direction);
      T = subsref(T, substruct('()', {order, ':'}));
    end

    function T = head(T, count = 8)
      T = subsref(T, substruct('()', {1:min(count, size(T, 1)), ':'}));
    end

    function T = varfun(f, T, varargin)
      options = grader_options('varfun', varargin, 0, 'OutputFormat', 'table', 'InputVariables', ':');
      T = picked(T, options.InputVariables);
      T.data = cellfun(f, T.data, 'UniformOutput', false);
      T = checked(T, strcat(regexprep(func2str(f), '^@.*', 'Fun'), '_', T.Properties.VariableNames), {});
      if strcmp(options.OutputFormat, 'uniform')
        T = table2array(T);
      elseif strcmp(options.OutputFormat, 'cell')
        T = T.data;
      end
    end

    function found = ismissing(T, varargin)
      found = cell2mat(cellfun(@(column) any(ismissing(column, varargin{:}), 2), T.data, 'UniformOutput', false));
    end

    function varargout = isoutlier(T, varargin)
      [varargout{1:nargout}] = isoutlier(table2array(T), varargin{:});
    end

    function varargout = standardizeMissing(varargin)
      varargout = columnwise(@standardizeMissing, nargout, varargin{:});
    end

    function varargout = fillmissing(varargin)
      varargout = columnwise(@fillmissing, nargout, varargin{:});
    end

    function varargout = filloutliers(varargin)
      varargout = columnwise(@filloutliers, nargout, varargin{:});
    end

    function varargout = normalize(T, varargin)
      varargout = columnwise(@normalize, nargout, T, varargin{:});
      for k = 2:nargout
        varargout{k} = array2table(varargout{k} + zeros(1, size(T, 2)), 'VariableNames', T.Properties.VariableNames);
      end
    end

    function disp(T)
      lines = repmat(' ', size(T, 1) + 2, 0);
      if ~isempty(T.Properties.RowNames)
        lines = char([{''; ''}; T.Properties.RowNames]);
      end
      for k = 1:numel(T.data)
        column = grader_plain(T.data{k});
        if iscell(column)
          column = char(cellfun(@num2str, column, 'UniformOutput', false));
        elseif ~ischar(column)
          column = strtrim(ostrsplit(sprintf([repmat('%.5g  ', 1, columns(column)) '\n'], column'), "\n", true));
        end
        column = char(T.Properties.VariableNames{k}, '_', char(column))(1:rows(lines), :);
        column(2, :) = '_';
        lines = [lines, repmat(' ', rows(lines), 4), column];
      end
      printf('%s\n', cellstr(lines){:}, '');
    end
  end

  methods (Access = private)
    function T = checked(T, names, row_names)
      T.Properties.VariableNames = cellstr(names)(:)';
      T.Properties.RowNames = cellstr(row_names)(:);
      heights = cellfun(@(column) size(column, 1), T.data);
      if numel(T.Properties.VariableNames) ~= numel(T.data)
        error('MATLAB:table:IncorrectNumberOfVarNames', 'A table needs one name for each variable.');
      elseif any(diff(heights))
        error('MATLAB:table:UnequalVarLengths', 'All variables of a table must have the same number of rows.');
      end
    end

    function [lines, variables] = located(T, key)
      if numel(key) ~= 2
        error('MATLAB:table:LinearSubscript', 'Index a table with a row and a variable, as in T(rows, variables).');
      end
      [lines, variables] = deal(grader_plain(key{1}), positions(T.Properties.VariableNames, key{2}));
      if iscell(lines) || ischar(lines) && ~strcmp(lines, ':')
        lines = positions(T.Properties.RowNames, lines);
      end
    end

    function T = picked(T, variables)
      at = positions(T.Properties.VariableNames, variables);
      [T.data, T.Properties.VariableNames] = deal(T.data(at), T.Properties.VariableNames(at));
    end

    function [T, others] = joinable(varargin)
      parts = varargin(~cellfun(@(part) ~size(part, 2), varargin));
      if ~all(cellfun(@istable, parts))
        grader_unsupported('Joining a table with something else');
      end
      [T, others] = deal([parts, varargin](1){1}, parts(2:end));
    end

    function outputs = columnwise(f, count, T, varargin)
      [options, rest] = grader_options(func2str(f), varargin, Inf, 'DataVariables', ':');
      at = positions(T.Properties.VariableNames, options.DataVariables);
      if size(T, 1) < 2 || ~all(cellfun(@(column) isnumeric(column) && iscolumn(column), T.data(at))) ...
         || any(cellfun(@istable, rest))
        grader_unsupported('%s of this table', func2str(f));
      end
      [outputs{1:max(count, 1)}] = f([T.data{at}], rest{:});
      T.data(at) = num2cell(outputs{1}, 1);
      outputs{1} = T;
    end
  end
end

function key = subscript(index)
  % `grader_field` has made text of the number in T.(2).
  key = index.subs;
  if ischar(key) && strncmp(key, "\1", 1)
    key = str2double(key(2:end));
  end
end

function at = positions(names, key)
  key = grader_plain(key);
  if isequal(key, ':')
    at = 1:numel(names);
  elseif islogical(key)
    at = find(key(:)');
  elseif isnumeric(key)
    at = key(:)';
  elseif is_function_handle(key)
    grader_unsupported('Choosing variables with a function');
  else
    key = cellstr(key);
    [known, at] = ismember(key(:)', names);
    if ~all(known)
      error('MATLAB:table:UnrecognizedVarName', 'The table has nothing named ''%s''.', key{find(~known, 1)});
    end
  end
end
