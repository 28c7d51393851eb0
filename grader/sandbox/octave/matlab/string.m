classdef string
  % An array of texts. `for_octave` makes one of each "text" that is not simply passed to a function.
  properties (Access = private)
    texts = {''};
  end
  methods
    function s = string(value = '')
      if isa(value, 'string')
        s.texts = value.texts;
      elseif ischar(value)
        s.texts = merge(rows(value) > 1, cellstr(value), {value});
      elseif islogical(value)
        s.texts = reshape({'false', 'true'}(value + 1), size(value));
      elseif isnumeric(value)
        s.texts = arrayfun(@num2str, value, 'UniformOutput', false);
      elseif iscell(value)
        s.texts = cellfun(@(each) num2str(grader_plain(each)), value, 'UniformOutput', false);
      else
        grader_unsupported('A string made of a %s', class(value));
      end
    end

    function value = convertStringsToChars(s)
      value = s.texts;
      if isscalar(value)
        value = value{1};
      end
    end

    function varargout = subsref(s, index)
      if strcmp(index(1).type, '.')
        grader_unsupported('Calling a method of a string with a dot');
      elseif strcmp(index(1).type, '{}')
        varargout = {subsref(s.texts, index)};
      else
        s.texts = s.texts(index(1).subs{:});
        if numel(index) > 1
          s = subsref(s, index(2:end));
        end
        varargout = {s};
      end
    end

    function s = subsasgn(s, index, value)
      if isnumeric(value) && isempty(value)
        s.texts(index(1).subs{:}) = [];
      else
        s.texts(index(1).subs{:}) = cellstr(string(value));
        s.texts(cellfun('isempty', s.texts)) = {''};
      end
    end

    function last = end(s, k, count)
      last = merge(count == 1, numel(s.texts), size(s.texts, k));
    end

    function s = plus(a, b), s = string(pairwise(@horzcat, a, b)); end
    function same = eq(a, b), same = cell2mat(pairwise(@strcmp, a, b)); end
    function different = ne(a, b), different = ~eq(a, b); end
    function s = horzcat(varargin), s = joined(2, varargin); end
    function s = vertcat(varargin), s = joined(1, varargin); end
    function s = transpose(s), s.texts = s.texts'; end
    function s = ctranspose(s), s.texts = s.texts'; end
    function s = reshape(s, varargin), s.texts = reshape(s.texts, varargin{:}); end
    function s = repmat(s, varargin), s.texts = repmat(s.texts, varargin{:}); end
    function s = join(s, varargin), s = restrung('join', 1, [{s.texts}, varargin]){1}; end
    function s = strjoin(s, varargin), s = join(s, varargin{:}); end
    function varargout = size(s, varargin), [varargout{1:nargout}] = size(s.texts, varargin{:}); end
    function count = numel(s, varargin), count = merge(nargin > 1, 1, numel(s.texts)); end
    function count = length(s), count = length(s.texts); end
    function answer = isempty(s), answer = isempty(s.texts); end
    function answer = isstring(~), answer = true; end
    function texts = cellstr(s), texts = s.texts; end
    function text = char(s), text = char(s.texts); end
    function numbers = double(s), numbers = str2double(s.texts); end
    function found = ismissing(s), found = false(size(s.texts)); end
    function fprintf(varargin), fprintf(spread(varargin){:}); end

    function text = sprintf(varargin)
      text = sprintf(spread(varargin){:});
      if isa(varargin{1}, 'string')
        text = string(text);
      end
    end

    function disp(s)
      for row = 1:rows(s.texts)
        disp(merge(isscalar(s.texts), s.texts{1}, sprintf('    "%s"', s.texts{row, :})));
      end
    end

    % These give their text back as a string.
    function varargout = strcat(varargin), varargout = restrung('strcat', nargout, varargin); end
    function varargout = append(varargin), varargout = restrung('append', nargout, varargin); end
    function varargout = upper(varargin), varargout = restrung('upper', nargout, varargin); end
    function varargout = lower(varargin), varargout = restrung('lower', nargout, varargin); end
    function varargout = strtrim(varargin), varargout = restrung('strtrim', nargout, varargin); end
    function varargout = strip(varargin), varargout = restrung('strip', nargout, varargin); end
    function varargout = strrep(varargin), varargout = restrung('strrep', nargout, varargin); end
    function varargout = replace(varargin), varargout = restrung('replace', nargout, varargin); end
    function varargout = regexprep(varargin), varargout = restrung('regexprep', nargout, varargin); end
    function varargout = strsplit(varargin), varargout = restrung('strsplit', nargout, varargin); end
    function varargout = fullfile(varargin), varargout = restrung('fullfile', nargout, varargin); end

    % These only need their inputs as characters.
    function varargout = strcmp(varargin), varargout = passed('strcmp', nargout, varargin); end
    function varargout = strcmpi(varargin), varargout = passed('strcmpi', nargout, varargin); end
    function varargout = contains(varargin), varargout = passed('contains', nargout, varargin); end
    function varargout = startsWith(varargin), varargout = passed('startsWith', nargout, varargin); end
    function varargout = endsWith(varargin), varargout = passed('endsWith', nargout, varargin); end
    function varargout = strlength(varargin), varargout = passed('strlength', nargout, varargin); end
    function varargout = strfind(varargin), varargout = passed('strfind', nargout, varargin); end
    function varargout = ismember(varargin), varargout = passed('ismember', nargout, varargin); end
    function varargout = str2double(varargin), varargout = passed('str2double', nargout, varargin); end
    function varargout = num2str(varargin), varargout = passed('num2str', nargout, varargin); end
    function varargout = isequal(varargin), varargout = passed('isequal', nargout, varargin); end
    function varargout = isfield(varargin), varargout = passed('isfield', nargout, varargin); end
    function varargout = sort(varargin), varargout = passed('sort', nargout, varargin); end
    function varargout = interp1(varargin), varargout = passed('interp1', nargout, varargin); end
    function varargout = norm(varargin), varargout = passed('norm', nargout, varargin); end
    function varargout = csvread(varargin), varargout = passed('csvread', nargout, varargin); end
    function varargout = dlmread(varargin), varargout = passed('dlmread', nargout, varargin); end
    function varargout = importdata(varargin), varargout = passed('importdata', nargout, varargin); end
    function varargout = fopen(varargin), varargout = passed('fopen', nargout, varargin); end
    function varargout = fileread(varargin), varargout = passed('fileread', nargout, varargin); end
    function varargout = textscan(varargin), varargout = passed('textscan', nargout, varargin); end
    function varargout = exist(varargin), varargout = passed('exist', nargout, varargin); end
    function varargout = isfile(varargin), varargout = passed('isfile', nargout, varargin); end
    function varargout = error(varargin), varargout = passed('error', nargout, varargin); end
    function varargout = warning(varargin), varargout = passed('warning', nargout, varargin); end
  end
end

function outputs = passed(name, count, inputs)
  [inputs{:}] = grader_plain(inputs{:});
  outputs = {};
  [outputs{1:count}] = feval(name, inputs{:});
end

function outputs = restrung(name, ~, inputs)
  outputs = {string(passed(name, 1, inputs){1})};
end

function inputs = spread(inputs)
  % Each text of an array fills one conversion of a format.
  for k = numel(inputs):-1:1
    if isa(inputs{k}, 'string')
      inputs = [inputs(1:k - 1), cellstr(inputs{k})(:)', inputs(k + 1:end)];
    end
  end
end

function results = pairwise(f, a, b)
  [a, b] = deal(cellstr(string(a)), cellstr(string(b)));
  [left, right] = deal(reshape(1:numel(a), size(a)), reshape(1:numel(b), size(b)));
  results = arrayfun(@(i, j) f(a{i}, b{j}), left + 0 * right, right + 0 * left, 'UniformOutput', false);
end

function s = joined(dim, parts)
  parts = cellfun(@(part) cellstr(string(part)), parts, 'UniformOutput', false);
  s = string(cat(dim, parts{~cellfun('isempty', parts)}));
end
