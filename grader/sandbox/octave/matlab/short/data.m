% Files, tables and missing values.

grader_define('height', 'varargout = {size(varargin{1}, 1)}');
grader_define('width', 'varargout = {size(varargin{1}, 2)}');
grader_define('istable', 'varargout = {isa(varargin{1}, ''table'')}');
grader_define('anynan anymissing', 'varargout = {any(ismissing(varargin{1})(:))}');
grader_define('allfinite', 'varargout = {all(isfinite(varargin{1}(:)))}');
grader_define('missing', 'varargout = {NaN}');

function data = csvread(file, row = 0, column = 0, box = [])
  range = [row, column] + 1;
  if ischar(box)
    range = strrep(box, '..', ':');
  elseif nargin > 3
    range = box + 1;
  end
  [data, header] = grader_read(file, {'Delimiter', ',', 'Range', range});
  if ~isempty(header)
    error('MATLAB:textscan:handleErrorAndShowInfo', 'csvread cannot read the row of text in %s: skip it.', file);
  end
  data(isnan(data)) = 0;
end

% Octave's own takes the bracket in a header such as S1(CO) for the delimiter.
function [found, delimiter, skipped] = importdata(file, delimiter = '', skipped = [])
  [found, header, options] = grader_read(file, {'Delimiter', delimiter});
  [delimiter, skipped] = deal(options.Delimiter, [skipped, options.DataLines(1) - 1](1));
  found = found(max(skipped + 2 - options.DataLines(1), 1):end, :);
  if skipped
    found = struct('data', found, 'textdata', {header}, 'colheaders', {header});
  end
end

function data = readmatrix(file, varargin)
  data = grader_read(file, varargin);
end

function [data, header, varargout] = xlsread(file, varargin)
  if nargin > 1 || nargout > 2
    grader_unsupported('This form of xlsread');
  end
  [data, header] = grader_read(file, {});
end

function options = detectImportOptions(file, varargin)
  [~, ~, options] = grader_read(file, varargin);
end

function options = setvaropts(options, varargin)
  if nargin ~= 3 && ~(nargin == 4 && isequal(varargin{1}, options.VariableNames))
    grader_unsupported('setvaropts for some of the variables');
  end
  options.(varargin{end - 1}) = varargin{end};
end

function options = setvartype(options, varargin)
  options.VariableTypes = varargin(end);
end

function T = array2table(A, varargin)
  columns = num2cell(A, 1);
  T = table(columns{:}, 'VariableNames', grader_numbered(inputname(1, false), numel(columns)), varargin{:});
end

function T = cell2table(C, varargin)
  columns = num2cell(C, 1);
  for k = find(all(cellfun('isnumeric', C) & cellfun('numel', C) == 1, 1))
    columns{k} = cell2mat(columns{k});
  end
  T = table(columns{:}, 'VariableNames', grader_numbered(inputname(1, false), numel(columns)), varargin{:});
end

function names = grader_numbered(stem, count)
  names = arrayfun(@(k) sprintf('%s%d', merge(isvarname(stem), stem, 'Var'), k), 1:count, 'UniformOutput', false);
end

% Octave allows only characters in `x.(name)`, where a table also takes a number or a string.
function name = grader_field(name)
  name = grader_plain(name);
  if isnumeric(name)
    name = sprintf('\1%d', name);
  end
end

function found = ismissing(A, indicators)
  if nargin > 1 && isnumeric(A)
    if iscell(indicators)
      indicators = [indicators{cellfun('isnumeric', indicators)}];
    elseif ~isnumeric(indicators)
      error('MATLAB:ismissing:IndicatorsDouble', 'For numbers, the indicators of missing values must be numbers.');
    end
    found = ismember(A, indicators) | (isnan(A) & any(isnan(indicators)));
  elseif nargin > 1 || ~(isnumeric(A) || islogical(A) || iscellstr(A))
    grader_unsupported('This form of ismissing for %s', class(A));
  elseif iscell(A)
    found = cellfun('isempty', A);
  else
    found = isnan(A);
  end
end

function A = standardizeMissing(A, indicators)
  A(ismissing(A, indicators)) = NaN;
end

function [A, removed] = rmmissing(A, varargin)
  [options, rest] = grader_options('rmmissing', varargin, 1, 'MinNumMissing', 1, 'DataVariables', ':');
  [A, removed] = grader_without(A, ismissing(A(:, options.DataVariables)), options.MinNumMissing, rest{:});
end

function [A, removed] = rmoutliers(A, varargin)
  [options, rest] = grader_options('rmoutliers', varargin, Inf, 'MinNumOutliers', 1);
  if ~isempty(rest) && isequal(rest{1}, 2)
    grader_unsupported('rmoutliers of columns');
  end
  [A, removed] = grader_without(A, isoutlier(A, rest{:}), options.MinNumOutliers);
end

function [A, removed] = grader_without(A, marked, least, dim = merge(~istable(A) && isrow(A), 2, 1))
  removed = sum(marked, 3 - dim) >= least;
  index = {':', ':'};
  index{dim} = ~removed;
  A = A(index{:});
end

function [A, found, low, high, centre] = filloutliers(A, fill, varargin)
  [found, low, high, centre, dim] = isoutlier(A, varargin{:});
  if strcmp(fill, 'clip')
    A(found) = min(max(A, low), high)(found);
  elseif strcmp(fill, 'center')
    A(found) = (centre + zeros(size(A)))(found);
  elseif isnumeric(fill)
    A(found) = fill;
  else
    A(found) = fillmissing(A, fill, dim, 'MissingLocations', found | isnan(A))(found);
  end
end
