% Statistics and least squares.

% Octave's own versions serve the plain forms, at little extra cost.
grader_define('sum prod cumsum any all', ...
              ['if nargin == 1 || nargin == 2 && isscalar(varargin{2}) && ~isobject(varargin{2}),' ...
               'varargout = {builtin(''NAME'', varargin{:})};' ...
               'else, varargout = {grader_reduce(''NAME'', varargin{:})}; end']);
grader_define('min max', ['if nargin < 3, [varargout{1:nargout}] = builtin(''NAME'', varargin{:});' ...
                          'else, [varargout{1:nargout}] = grader_reduce(''NAME'', varargin{:}); end']);
grader_define('median var std rms', '[varargout{1:nargout}] = grader_reduce(''NAME'', varargin{:})');
grader_define('nanmean nanmedian nanvar nanstd nansum', ...
              'varargout = {feval(''NAME''(4:end), varargin{:}, ''omitnan'')}');
grader_define('nanmin nanmax', '[varargout{1:nargout}] = feval(''NAME''(4:end), varargin{:})');
grader_define('movmean movmedian movsum movstd movvar movmin movmax', ...
              'varargout = {grader_moving(''NAME''(4:end), varargin{:})}');
grader_define('mink maxk', '[varargout{1:nargout}] = grader_extremes(''NAME'', varargin{:})');

function y = mean(x, varargin)
  if nargin == 1 && isfloat(x) && ~isempty(x)
    y = builtin('sum', x);
    y = y / (numel(x) / numel(y));
  else
    y = grader_reduce('mean', x, varargin{:});
  end
end

function y = round(x, digits, kind)
  if nargin == 1
    y = builtin('round', x);
    return
  elseif ischar(digits) || nargin == 3 && ~any(strcmp(kind, {'significant', 'decimals'}))
    grader_unsupported('This form of round');
  elseif nargin == 3 && strcmp(kind, 'significant')
    digits = digits - 1 - floor(log10(merge(x == 0, 1, abs(x))));
  end
  [up, down] = deal(10 .^ max(digits, 0), 10 .^ max(-digits, 0));
  y = builtin('round', x .* up ./ down) .* down ./ up;
  y(~isfinite(x)) = x(~isfinite(x));
end

function [z, centre, spread] = zscore(x, flag = 0, varargin)
  [centre, spread] = deal(mean(x, varargin{:}), std(x, flag, varargin{:}));
  z = (x - centre) ./ merge(spread == 0, 1, spread);
end

function [low, high] = bounds(x, varargin)
  [low, high] = deal(min(x, [], varargin{:}), max(x, [], varargin{:}));
end

function spread = iqr(x, dim = grader_first_dimension(x))
  if ischar(dim)
    [x, dim] = deal(x(:), 1);
  end
  spread = diff(quantile(x, [0.25 0.75], dim), 1, dim);
end

function [A, order] = sortrows(A, keys = 1:columns(A), direction = 'ascend')
  if ischar(keys)
    [keys, direction] = deal(1:columns(A), keys);
  end
  keys = keys(:)' .* merge(strcmp(direction, 'descend'), -1, 1);
  order = (1:rows(A))';
  for key = fliplr(keys)
    column = A(order, abs(key));
    if iscell(column) && ~iscellstr(column)
      column = cell2mat(column);
    end
    [~, moves] = sort(column, 1, merge(key < 0, 'descend', 'ascend'));
    order = order(moves);
  end
  A = A(order, :);
end

% Octave's own has no third output with 'stable'.
function varargout = unique(A, varargin)
  is_stable = strcmp(varargin, 'stable');
  if nargout < 3 || ~any(is_stable)
    [varargout{1:nargout}] = builtin('unique', A, varargin{:});
    return
  end
  [~, firsts, groups] = builtin('unique', A, varargin{~is_stable});
  [firsts, order] = sort(firsts(:));
  [~, places] = sort(order);
  varargout = {builtin('unique', A, varargin{:}), firsts, places(groups(:))};
end

function errors = rmse(forecast, actual, varargin)
  errors = rms(forecast - actual, varargin{:});
end

function c = cov(x, varargin)
  if nargin > 1 && isnumeric(varargin{1}) && ~isscalar(varargin{1})
    [x, varargin] = deal([x(:), varargin{1}(:)], varargin(2:end));
  elseif isrow(x)
    x = x(:);
  end
  if any(strcmp(varargin, 'partialrows'))
    grader_unsupported('cov with partialrows');
  elseif any(strcmp(varargin, 'omitrows'))
    x = rmmissing(x, 1);
  end
  x = x - mean(x, 1);
  of_population = isequal([varargin{cellfun('isnumeric', varargin)}], 1);
  c = x' * x / max(merge(of_population, rows(x), rows(x) - 1), 1);
end

% Octave's own relies on its other meaning of cov(x, y).
function r = corr(x, y = x, varargin)
  if nargin > 2 || nargout > 1
    grader_unsupported('corr with options');
  end
  r = normalize(x, 1)' * normalize(y, 1) / (rows(x) - 1);
end

function X = mldivide(A, B)
  X = A \ grader_divisor() \ B;
end

function [X, condition] = linsolve(A, B, varargin)
  if nargin > 2 && any(cell2mat(struct2cell(rmfield(setfield(varargin{1}, 'RECT', 1), 'RECT'))))
    grader_unsupported('linsolve with options');
  elseif nargout > 1
    warning('off', 'MATLAB:rankDeficientMatrix', 'local');
    warning('off', 'Octave:singular-matrix', 'local');
    warning('off', 'Octave:nearly-singular-matrix', 'local');
    condition = feval(merge(issquare(A), 'rcond', 'rank'), A);
  end
  X = mldivide(A, B);
end

function X = lsqminnorm(A, B, varargin)
  X = pinv(A, varargin{cellfun('isnumeric', varargin)}) * B;
end

function dim = grader_first_dimension(x)
  dim = [find(size(x) ~= 1, 1), 1](1);
end
